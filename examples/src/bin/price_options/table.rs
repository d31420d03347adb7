//! Reads the rows, and turns them into contracts.

use crate::black_scholes::{Contract, Kind};
use csv::{ByteRecord, ReaderBuilder, Terminator};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::RangeInclusive;

const NAMES: [&str; 6] = ["kind", "spot", "strike", "years", "rate", "volatility"];
const OPEN_QUOTE: &str = "a quote is never closed, so the rest of the input cannot be read";

pub struct Row {
    /// A quoted field can span several.
    lines: RangeInclusive<u64>,
    pub fields: ByteRecord,
    has_open_quote: bool,
}

impl Row {
    pub fn place(&self) -> String {
        match (self.lines.start(), self.lines.end()) {
            (first, last) if first == last => format!("line {first}"),
            (first, last) => format!("lines {first} to {last}"),
        }
    }
}

/// Whichever of comma, semicolon and tab the header has most of, and the whole input again.
pub fn delimiter<R: Read>(input: R) -> io::Result<(u8, impl Read)> {
    let (mut input, mut header) = (BufReader::new(input), Vec::new());
    while header.trim_ascii().is_empty() && input.read_until(b'\n', &mut header)? > 0 {}
    let count = |delimiter: &u8| header.iter().filter(|&byte| byte == delimiter).count();
    let delimiter = [b'\t', b';', b','].into_iter().max_by_key(count).unwrap_or(b',');
    Ok((delimiter, Cursor::new(header).chain(input)))
}

/// The rows that are not blank.
pub fn rows(input: impl Read, delimiter: u8) -> impl Iterator<Item = csv::Result<Row>> {
    // A record's own position is too low after a blank line or a CRLF. But if every record ends in
    // a line feed, the reader's position after it is exact. Only an open quote reads past the first
    // line feed that is added here.
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .terminator(Terminator::Any(b'\n'))
        .has_headers(false)
        .flexible(true)
        .from_reader(input.chain(&b"\n"[..]).chain(&b"\n"[..]));
    let mut record = ByteRecord::new();
    let rows = std::iter::from_fn(move || {
        let row = reader.read_byte_record(&mut record).map(|has_row| {
            let breaks = record.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
            let has_open_quote = reader.get_ref().get_ref().1.is_empty();
            let first = reader.position().line() - breaks - u64::from(!has_open_quote);
            let last = if has_open_quote { first } else { first + breaks };
            let fields = record.iter().map(<[u8]>::trim_ascii).collect();
            has_row.then_some(Row { lines: first..=last, fields, has_open_quote })
        });
        row.transpose()
    });
    rows.filter(|row| !row.as_ref().is_ok_and(|row| row.fields.as_slice().is_empty()))
}

/// Where the header has each of [`NAMES`].
#[derive(Clone, Copy)]
pub struct Columns {
    positions: [usize; 6],
    count: usize,
    /// Where commas separate the fields, a comma in a number is more likely to mark thousands.
    allows_decimal_commas: bool,
}

impl Columns {
    pub fn find(header: &Row, delimiter: u8) -> Result<Self, String> {
        let names = Vec::from_iter(header.fields.iter().map(String::from_utf8_lossy));
        let refuse = |problem: &str| format!("{}: {problem}", header.place());
        if names.iter().any(|name| name.contains(['\0', '\r'])) {
            return Err(refuse("save the file as UTF-8, with LF or CRLF line ends"));
        }
        if header.has_open_quote {
            return Err(refuse(OPEN_QUOTE));
        }
        let mut positions = [0; 6];
        for (position, wanted) in positions.iter_mut().zip(NAMES) {
            let mut found = (0..names.len()).filter(|&at| names[at].eq_ignore_ascii_case(wanted));
            *position = found.next().ok_or_else(|| {
                refuse(&format!(
                    "there is no column `{wanted}` among {names:?}. The first row must name the \
                     columns {}",
                    NAMES.join(", ")
                ))
            })?;
            if found.next().is_some() {
                return Err(refuse(&format!("there are two columns `{wanted}`")));
            }
        }
        Ok(Self { positions, count: names.len(), allows_decimal_commas: delimiter != b',' })
    }

    /// That of a row which gave a contract, unless its numbers are all whole.
    pub fn decimal_mark(&self, row: &Row) -> Option<&'static str> {
        let mut marks = [(b',', ","), (b'.', ".")].into_iter();
        marks.find_map(|(byte, mark)| self.first_number_with(byte, &row.fields).and(Some(mark)))
    }

    /// The first of a whole row's numbers that holds `mark`, as an index of [`NAMES`].
    fn first_number_with(&self, mark: u8, fields: &ByteRecord) -> Option<usize> {
        (1..NAMES.len()).find(|&column| fields[self.positions[column]].contains(&mark))
    }

    pub fn contract(&self, Row { fields, has_open_quote, .. }: &Row) -> Result<Contract, String> {
        if *has_open_quote {
            return Err(OPEN_QUOTE.into());
        }
        if fields.len() != self.count {
            return Err(format!("{} fields, but the header has {}", fields.len(), self.count));
        }
        let text = |column: usize| String::from_utf8_lossy(&fields[self.positions[column]]);
        let quote = |column: usize| format!("`{}` is {:?}", NAMES[column], text(column));
        let comma = self.first_number_with(b',', fields).filter(|_| self.allows_decimal_commas);
        // One of the two marks thousands, and 1.234 would be read as a thousand times too little.
        if let (Some(comma), Some(point)) = (comma, self.first_number_with(b'.', fields)) {
            let both = if comma == point { "" } else { &format!(" and {}", quote(point)) };
            return Err(format!(
                "{}{both}: use one decimal mark, and none for thousands",
                quote(comma)
            ));
        }
        let mark = if comma.is_some() { "," } else { "." };
        let number = |column: usize| {
            let number = text(column).replace(mark, ".").parse().ok();
            let number = number.filter(|number: &f64| number.is_finite());
            number.ok_or_else(|| format!("{}, not a number such as 1234{mark}5", quote(column)))
        };
        let kind = match text(0) {
            kind if kind.eq_ignore_ascii_case("call") => Kind::Call,
            kind if kind.eq_ignore_ascii_case("put") => Kind::Put,
            kind => return Err(format!("`kind` is {kind:?}, not call or put")),
        };
        let (spot, strike, years) = (number(1)?, number(2)?, number(3)?);
        Ok(Contract { kind, spot, strike, years, rate: number(4)?, volatility: number(5)? })
    }
}
