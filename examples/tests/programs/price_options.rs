use super::*;
use std::io::{BufRead, BufReader, Write};

const HEADER: &str = "kind,spot,strike,years,rate,volatility";
const CALL: &str = "call,100,100,1,0.05,0.2";
const PRICED: &str = "call,100,100,1,0.05,0.2,10.4506";

fn price_options(device: &str) -> Command {
    command(env!("CARGO_BIN_EXE_price_options"), device)
}

fn price(device: &str, arguments: &[&str], input: impl Into<Vec<u8>>) -> Run {
    let mut child = price_options(device).args(arguments).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.into());
    std::thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap().into()
}

#[test]
fn the_sample_gets_its_prices() {
    for device in devices() {
        let run = run(price_options(device).arg("data/options.csv"));
        let prices = Vec::from_iter(run.out.lines().filter_map(|line| line.rsplit(',').next()));
        assert_eq!(
            prices,
            ["price", "10.4506", "5.5735", "4.7594", "0.8086", "239.7043", "11.5296"],
            "{run:?}"
        );
        assert!(run.is_ok && run.err.is_empty(), "{run:?}");
    }
}

#[test]
fn bad_rows_are_reported_and_the_rest_go_on() {
    let rows = [
        HEADER,
        "call,1x0,100,1,0.05,0.2",
        "",
        CALL,
        "",
        "",
        "put,100,-5,1,0.05,0.2",
        "swap,100,100,1,0.05,0.2",
        "call,1,000,100,1,0.05,0.2",
        "call,NaN,100,1,0.05,0.2",
        "put,90,100,0,0.05,0.2",
        "put,1,1e308,1e3,-1,0.2",
        CALL,
        "\"call",
        "put\",100",
        "call,100,100,1,0.05,\"0.2",
        CALL,
    ];
    for (device, line_end) in devices().into_iter().zip(["\n", "\r\n"]) {
        let run = price(device, &[], rows.join(line_end));
        let expired = "put,90,100,0,0.05,0.2,10.0000";
        assert_eq!(run.out, format!("{HEADER},price\n{PRICED}\n{expired}\n{PRICED}\n"));
        let problems = [
            "line 2: `spot` is \"1x0\", not a number such as 1234.5",
            "line 7: `strike` must be above 0",
            "line 8: `kind` is \"swap\", not call or put",
            "line 9: 7 fields, but the header has 6",
            "line 10: `spot` is \"NaN\", not a number such as 1234.5",
            "line 12: the numbers are too large to give a price",
            "lines 14 to 15: 2 fields, but the header has 6",
            "line 16: a quote is never closed, so the rest of the input cannot be read",
            "rows left out: 8",
        ];
        assert_eq!(Vec::from_iter(run.err.lines()), problems);
        assert!(!run.is_ok);
    }
}

#[test]
fn a_spreadsheet_export_is_read() {
    let file = "\u{feff}Volatility; Rate ;YEARS;Strike;Spot;Kind;Note\r\n;;;;;;\r\n\
                0.2;0.05;1;100;\"100\";Call;\"a;b\"\r\n";
    let run = price("cpu", &["-"], file);
    assert!(
        run.is_ok && run.out.ends_with("\n0.2;0.05;1;100;100;Call;\"a;b\";10.4506\n"),
        "{run:?}"
    );
}

#[test]
fn decimal_commas_are_read_and_written_where_they_do_not_separate_fields() {
    let rows = [
        "kind;spot;strike;years;rate;volatility;note",
        "call;100;100,0;1;0,05;0,2;v1.2",
        "put;90;100;0;0;0;",
        "call;5.120;5000;1;0,05;0,2;",
        "call;5.120,25;5000;1;0;1;",
        "call;1,000;100;1;0.05;0.2;",
        "call;1,000,000;100;1;0;1;",
    ];
    let advice = "use one decimal mark, and none for thousands";
    let problems = format!(
        "line 4: `rate` is \"0,05\" and `spot` is \"5.120\": {advice}\n\
         line 5: `spot` is \"5.120,25\": {advice}\n\
         line 6: `spot` is \"1,000\" and `rate` is \"0.05\": {advice}\n\
         line 7: `spot` is \"1,000,000\", not a number such as 1234,5\n\
         rows left out: 4\n"
    );
    let priced = format!("{};price\n{};10,4506\n{};10,0000\n", rows[0], rows[1], rows[2]);
    for delimiter in [";", "\t"] {
        let run = price("cpu", &[], rows.join("\n").replace(';', delimiter));
        assert_eq!((run.out, &run.err), (priced.replace(';', delimiter), &problems));
    }
    let run = price("cpu", &[], format!("{HEADER}\ncall,\"1,000\",100,1,0,1"));
    assert!(run.err.starts_with("line 2: `spot` is \"1,000\", not a number"), "{run:?}");
}

#[test]
fn a_file_that_cannot_be_read_names_the_cause() {
    let utf_16 = Vec::from_iter(HEADER.encode_utf16().flat_map(u16::to_le_bytes));
    let cases = [
        (format!("Report\n{HEADER}").into_bytes(), "line 1: there is no column `kind`"),
        (HEADER.replace("rate", "interest").into(), "no column `rate`"),
        (format!("{HEADER},Spot").into(), "two columns `spot`"),
        (format!("{HEADER},id\r{CALL},1\r").into(), "line ends"),
        (utf_16, "UTF-8"),
        (Vec::new(), "empty"),
    ];
    for (input, cause) in cases {
        let run = price("cpu", &[], input);
        assert!(!run.is_ok && run.out.is_empty() && run.err.contains(cause), "{run:?}");
    }
    assert!(price("cpu", &["absent.csv"], "").err.starts_with("error: absent.csv: "));
}

#[test]
fn each_row_is_priced_before_the_next_arrives() {
    let mut child = price_options("cpu").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for (row, answer) in [(HEADER, &*format!("{HEADER},price")), (CALL, PRICED), (CALL, PRICED)] {
        writeln!(stdin, "{row}").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), answer);
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn many_rows_keep_their_own_prices() {
    let rows = (0..20_000).map(|spot| format!("call,{spot},100,0,0,0\n"));
    let run = price("gpu", &[], format!("{HEADER}\n{}", String::from_iter(rows)));
    let row = |spot: i32| format!("call,{spot},100,0,0,0,{}.0000", 0.max(spot - 100));
    assert!(run.out.lines().skip(1).eq((1..20_000).map(row)));
    assert_eq!(run.err, "line 2: `spot` must be above 0\nrows left out: 1\n");
}
