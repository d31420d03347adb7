//! The files through which a test and the driver talk.

use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::{io::Write, path::PathBuf, time::Duration};

pub const FOLDER: &str = "TWINKERNEL_DRIVER_FOLDER";

/// How the driver behaves from now on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Orders {
    pub failure: Option<Failure>,
    /// A submission takes this much longer for each workgroup in it.
    pub group_time: Duration,
    /// And this much for each MiB that it copies or clears.
    pub mebibyte_time: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    /// Submissions end well, though nothing of them runs.
    DropAll,
    /// Of a submission's command buffers that do any work, this one does not run, and the rest do.
    DropBuffer(usize),
    /// Each pass ends after its first dispatch, as under Metal's watchdog.
    KillPasses,
    LoseAtSubmit,
    LoseAtWait,
    RefuseShaders,
}

/// The work in a command buffer, or in all those of a submission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    /// The workgroups along each axis.
    pub dispatches: Vec<[u32; 3]>,
    /// Copied or cleared.
    pub bytes: u64,
    /// The command buffers that do any work.
    pub buffers: usize,
}

impl Submission {
    pub fn groups(&self) -> u32 {
        self.dispatches.iter().map(|groups| groups.iter().product::<u32>()).sum()
    }
}

pub struct Control(PathBuf);

impl Control {
    pub fn from_environment() -> Option<Self> {
        std::env::var_os(FOLDER).map(|folder| Self(folder.into()))
    }

    pub fn order(&self, orders: Orders) {
        // The driver must never see half of them.
        let draft = self.0.join("draft");
        fs::write(&draft, serde_json::to_vec(&orders).unwrap()).unwrap();
        fs::rename(draft, self.0.join("orders")).unwrap();
    }

    pub fn fail(&self, failure: Failure) {
        self.order(Orders { failure: Some(failure), ..Orders::default() });
    }

    pub(crate) fn orders(&self) -> Orders {
        let text = fs::read(self.0.join("orders"));
        text.map(|text| serde_json::from_slice(&text).unwrap()).unwrap_or_default()
    }

    pub(crate) fn note(&self, submission: &Submission) {
        let line = serde_json::to_string(submission).unwrap() + "\n";
        let mut log = File::options().create(true).append(true).open(self.0.join("log")).unwrap();
        log.write_all(line.as_bytes()).unwrap();
    }

    /// All submissions so far.
    pub fn log(&self) -> Vec<Submission> {
        let log = fs::read_to_string(self.0.join("log")).unwrap_or_default();
        let lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        lines.map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
