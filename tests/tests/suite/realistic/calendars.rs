//! Gregorian dates, working days and schedules.

use twinkernel_tests::prelude::*;

#[gpu]
mod civil {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Date {
        pub year: i32,
        pub month: u8,
        pub day: u8,
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Weekday {
        Monday = 1,
        Tuesday,
        Wednesday,
        Thursday,
        Friday,
        Saturday,
        Sunday,
    }

    pub const fn is_leap(year: i32) -> bool {
        year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    }

    pub fn month_length(year: i32, month: u8) -> u8 {
        match month {
            2 if is_leap(year) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }

    impl Date {
        pub fn ordinal(self) -> i32 {
            let earlier: i32 = (1..self.month).map(|m| i32::from(month_length(self.year, m))).sum();
            earlier + i32::from(self.day)
        }

        pub fn weekday(self) -> Weekday {
            use Weekday::*;
            let y = self.year - 1;
            let days = 365 * y + y / 4 - y / 100 + y / 400 + self.ordinal();
            [Sunday, Monday, Tuesday, Wednesday, Thursday, Friday, Saturday]
                [days.rem_euclid(7) as usize]
        }

        pub fn tomorrow(self) -> Self {
            if self.day < month_length(self.year, self.month) {
                Self { day: self.day + 1, ..self }
            } else if self.month < 12 {
                Self { month: self.month + 1, day: 1, ..self }
            } else {
                Self { year: self.year + 1, month: 1, day: 1 }
            }
        }
    }
}

use civil::{Date, Weekday, is_leap, month_length};

fn dates(count: usize) -> Vec<Date> {
    random(count, |rng| {
        let (year, month) = (rng.random_range(1890..2110), rng.random_range(1..=12));
        Date { year, month, day: rng.random_range(1..=month_length(year, month)) }
    })
}

#[gpu]
fn weeks_in_year(year: i32) -> i32 {
    match (Date { year, month: 1, day: 1 }).weekday() {
        Weekday::Thursday => 53,
        Weekday::Wednesday if is_leap(year) => 53,
        _ => 52,
    }
}

#[gpu_kernel]
fn iso_week(date: Date) -> (i32, u8, Weekday) {
    let weekday = date.weekday();
    let (year, week) = match (date.ordinal() - weekday as i32 + 10) / 7 {
        0 => (date.year - 1, weeks_in_year(date.year - 1)),
        week if week > weeks_in_year(date.year) => (date.year + 1, 1),
        week => (date.year, week),
    };
    (year, week as u8, weekday)
}

#[test]
fn iso_week_matches() {
    let mut inputs = dates(100);
    for year in 2015..2030 {
        inputs.extend([Date { year, month: 1, day: 1 }, Date { year, month: 12, day: 31 }]);
    }
    check(IsoWeek::new, iso_week, &inputs);
}

#[gpu_kernel]
fn add_working_days(start: Date, count: u32, holidays: &[(u8, u8)]) -> Date {
    let mut date = start;
    let mut remaining = count;
    while remaining > 0 {
        date = date.tomorrow();
        let weekend = matches!(date.weekday(), Weekday::Saturday | Weekday::Sunday);
        if !weekend && !holidays.contains(&(date.month, date.day)) {
            remaining -= 1;
        }
    }
    date
}

#[test]
fn add_working_days_matches() {
    const HOLIDAYS: [(u8, u8); 5] = [(1, 1), (5, 1), (10, 3), (12, 25), (12, 26)];
    check(
        |context| AddWorkingDays::new(context, &HOLIDAYS),
        |date, count| add_working_days(date, count, &HOLIDAYS),
        &pairs(&dates(30), &[0, 1, 10, 45]),
    );
}

/// Whole years, months and days since `born`.
#[gpu_kernel]
fn age_on(born: Date, today: Date) -> Option<(u32, u32, u32)> {
    if today < born {
        return None;
    }
    let mut months = (today.year - born.year) * 12 + today.month as i32 - born.month as i32;
    let days = match today.day.checked_sub(born.day) {
        Some(days) => days,
        None => {
            months -= 1;
            let (year, month) =
                if today.month == 1 { (today.year - 1, 12) } else { (today.year, today.month - 1) };
            month_length(year, month).saturating_sub(born.day) + today.day
        }
    };
    let months = u32::try_from(months).ok()?;
    Some((months / 12, months % 12, days.into()))
}

#[test]
fn age_on_matches() {
    check(AgeOn::new, age_on, &pairs(&dates(12), &dates(13)));
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct DateTime {
    date: Date,
    hour: u8,
    minute: u8,
    second: u8,
}

#[gpu_kernel]
fn local_time(unix_seconds: i64, offset_minutes: i16) -> DateTime {
    const SECONDS_PER_DAY: i64 = 24 * 60 * 60;
    let local = unix_seconds + i64::from(offset_minutes) * 60;
    let clock = local.rem_euclid(SECONDS_PER_DAY);

    // Years start in March here, so that the leap day comes last.
    let days = local.div_euclid(SECONDS_PER_DAY) + 719_468;
    let (era, in_era) = (days.div_euclid(146_097), days.rem_euclid(146_097));
    let years = (in_era - in_era / 1460 + in_era / 36_524 - in_era / 146_096) / 365;
    let in_year = in_era - (365 * years + years / 4 - years / 100);
    let from_march = (5 * in_year + 2) / 153;
    let month = (from_march + 2) % 12 + 1;
    DateTime {
        date: Date {
            year: (era * 400 + years + i64::from(month <= 2)) as i32,
            month: month as u8,
            day: (in_year - (153 * from_march + 2) / 5 + 1) as u8,
        },
        hour: (clock / 3600) as u8,
        minute: (clock / 60 % 60) as u8,
        second: (clock % 60) as u8,
    }
}

#[test]
fn local_time_matches() {
    let inputs = random(150, |rng| {
        (rng.random_range(-5_000_000_000..9_000_000_000), rng.random_range(-48..=56) * 15)
    });
    check(LocalTime::new, local_time, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum MonthlyRule {
    Day(u8),
    Nth { weekday: Weekday, n: usize },
    Last(Weekday),
    EndOfMonth,
}

#[gpu_kernel]
fn monthly_occurrence(year: i32, month: u8, rule: MonthlyRule) -> Option<Date> {
    let last = month_length(year, month);
    let on = |day| Date { year, month, day };
    match rule {
        MonthlyRule::Day(day) => (1..=last).contains(&day).then(|| on(day)),
        MonthlyRule::Nth { weekday, n } => {
            (1..=last).map(on).filter(|date| date.weekday() == weekday).nth(n.checked_sub(1)?)
        }
        MonthlyRule::Last(weekday) => {
            (1..=last).rev().map(on).find(|date| date.weekday() == weekday)
        }
        MonthlyRule::EndOfMonth => Some(on(last)),
    }
}

#[test]
fn monthly_occurrence_matches() {
    let rule = |i: usize, date: Date| match i % 4 {
        0 => MonthlyRule::Day(date.day + 2),
        1 => MonthlyRule::Nth { weekday: date.weekday(), n: i / 4 % 6 },
        2 => MonthlyRule::Last(date.weekday()),
        _ => MonthlyRule::EndOfMonth,
    };
    let inputs: Vec<_> =
        dates(120).into_iter().enumerate().map(|(i, d)| (d.year, d.month, rule(i, d))).collect();
    check(MonthlyOccurrence::new, monthly_occurrence, &inputs);
}
