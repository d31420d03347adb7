//! The checks that the environment asks of every context.

use crate::{Error, Result};

const VARIABLE: &str = "TWINKERNEL_DEBUG";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Debugging {
    pub nan: bool,
    pub verify: bool,
    pub profile: bool,
}

impl Debugging {
    pub fn from_environment() -> Result<Self> {
        Self::parse(&std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy())
    }

    fn parse(list: &str) -> Result<Self> {
        let mut this = Self::default();
        for word in list.split(',').map(str::trim) {
            match word.to_lowercase().as_str() {
                "" => {}
                "nan" => this.nan = true,
                "verify" => this.verify = true,
                "profile" => this.profile = true,
                _ => {
                    return Err(Error::InvalidArgument(format!(
                        "{VARIABLE} has `{word}`, which means nothing: list some of `nan`, `verify` \
                         and `profile`, with commas between them"
                    )));
                }
            }
        }
        Ok(this)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_in_any_case_and_with_any_spaces() {
        assert_eq!(Debugging::parse(" ").unwrap(), Debugging::default());
        let both = Debugging { nan: true, verify: false, profile: true };
        assert_eq!(Debugging::parse("Profile, NaN,\r").unwrap(), both);
        let message = Debugging::parse("nan,races").unwrap_err().to_string();
        assert!(
            ["`races`", "`nan`", "`verify`", "`profile`"].iter().all(|it| message.contains(it))
        );
    }
}
