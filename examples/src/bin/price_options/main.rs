//! Prices the options in a CSV file of any length, as a stream.

mod black_scholes;
mod table;

use black_scholes::BlackScholes;
use futures_util::{Stream, StreamExt};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::io::{self, Read, Write};
use std::sync::Arc;
use std::{env, error::Error, fs::File, path::PathBuf, process::ExitCode, thread};
use table::{Columns, Row};
use twinkernel::{ComputeContext, GpuPipeline};

const USAGE: &str = "usage: price_options [FILE]

Reads European options from the CSV file FILE, or else from standard input, and prints each row
with its Black-Scholes price. The first row names the columns, in any order and among any others:

  kind              call or put
  spot, strike      prices
  years             the time to expiry
  rate, volatility  for a year, as fractions: 0.05 is 5%

Fields are separated by commas, semicolons or tabs. With the last two, numbers may have decimal
commas, and the prices then have them too. A bad row is reported with its line and left out, and
the exit status is then 1.";

/// Rows that are read ahead of the pipeline, and written at a time.
const ROWS: usize = 4096;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match run() {
        Ok(0) => return ExitCode::SUCCESS,
        Ok(bad_rows) => eprintln!("rows left out: {bad_rows}"),
        // Whoever reads the output, such as `head`, has seen enough.
        Err(error)
            if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) =>
        {
            return ExitCode::SUCCESS;
        }
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}

/// Gives the number of bad rows.
fn run() -> Result<usize> {
    let path = match &Vec::from_iter(env::args_os().skip(1))[..] {
        [option] if option == "-h" || option == "--help" => {
            writeln!(io::stdout(), "{USAGE}")?;
            return Ok(0);
        }
        [] => None,
        [path] => (path != "-").then(|| PathBuf::from(path)),
        _ => return Err(format!("too many arguments\n{USAGE}").into()),
    };
    let (input, bar) = open(path)?;
    let (delimiter, input) = table::delimiter(bar.wrap_read(input))?;
    pollster::block_on(price(table::rows(input, delimiter), delimiter, &bar))
}

/// The bar only shows on a terminal.
fn open(path: Option<PathBuf>) -> Result<(Box<dyn Read + Send>, ProgressBar)> {
    let (input, bar, template): (Box<dyn Read + Send>, _, _) = match path {
        None => (Box::new(io::stdin()), ProgressBar::no_length(), "{spinner} {bytes}"),
        Some(path) => {
            let file = File::open(&path).map_err(|error| format!("{}: {error}", path.display()))?;
            let bar = ProgressBar::new(file.metadata()?.len());
            (Box::new(file), bar, "{wide_bar} {bytes} of {total_bytes}, {eta} left")
        }
    };
    let bar = bar.with_style(ProgressStyle::with_template(template)?);
    Ok((input, bar.with_finish(ProgressFinish::AndClear)))
}

async fn price(
    mut rows: impl Iterator<Item = csv::Result<Row>> + Send + 'static,
    delimiter: u8,
    bar: &ProgressBar,
) -> Result<usize> {
    let header = rows.next().ok_or("the input is empty")??;
    let columns = Columns::find(&header, delimiter)?;
    let pipeline = GpuPipeline::<Arc<Row>>::new()
        .try_transform(move |row| columns.contract(&row))
        .add_kernel(BlackScholes::new(&ComputeContext::new()?))
        .build();

    // Each row gives one price or one error, in order, so its text can wait in a queue.
    let (rows, reader) = read_on_a_thread(rows);
    let waiting = RefCell::new(VecDeque::new());
    let rows = rows.inspect(|row| waiting.borrow_mut().push_back(Arc::clone(row)));
    let mut prices = pipeline.process_stream(rows).ready_chunks(ROWS);

    let line = |row: &Row, price: &str, text: &mut csv::Writer<Vec<u8>>| {
        text.write_record(row.fields.iter().chain([price.as_bytes()]))
    };
    let new_text = || csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    let print = |text: csv::Writer<Vec<u8>>| -> Result<()> {
        let bytes = text.into_inner()?;
        Ok(bar.suspend(|| io::stdout().write_all(&bytes))?)
    };
    let (mut text, mut bad_rows, mut mark) = (new_text(), 0, ".");
    line(&header, "price", &mut text)?;
    print(text)?;
    while let Some(ready) = prices.next().await {
        let mut text = new_text();
        for (row, price) in waiting.borrow_mut().drain(..ready.len()).zip(ready) {
            let problem = match price {
                Ok(price) => {
                    // A row of whole numbers keeps the mark of the rows before it.
                    mark = columns.decimal_mark(&row).unwrap_or(mark);
                    line(&row, &format!("{price:.4}").replace('.', mark), &mut text)?;
                    continue;
                }
                Err(twinkernel::Error::Fault(fault)) => fault.message().to_owned(),
                Err(twinkernel::Error::Other(error)) => error.to_string(),
                Err(error) => return Err(format!("{}: {error}", row.place()).into()),
            };
            bar.suspend(|| eprintln!("{}: {problem}", row.place()));
            bad_rows += 1;
        }
        print(text)?;
    }
    reader.join().map_err(|_| "the reader panicked")??;
    Ok(bad_rows)
}

/// Reading blocks, and the rows that have come must not wait for those that have not.
fn read_on_a_thread(
    rows: impl Iterator<Item = csv::Result<Row>> + Send + 'static,
) -> (impl Stream<Item = Arc<Row>>, thread::JoinHandle<csv::Result<()>>) {
    let (mut sender, receiver) = futures_channel::mpsc::channel(ROWS);
    let send_all = async move {
        for row in rows {
            let row = Arc::new(row?);
            let has_room = poll_fn(|context| sender.poll_ready(context)).await;
            if has_room.and_then(|()| sender.start_send(row)).is_err() {
                break;
            }
        }
        Ok(())
    };
    (receiver, thread::spawn(|| pollster::block_on(send_all)))
}
