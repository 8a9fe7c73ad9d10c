//! Writing a time in one of Go's layouts.

use chrono::{DateTime, Datelike, FixedOffset, Timelike};

use super::layout::{Field, MONTHS, Part, WEEKDAYS, parts};
use super::zone::Zone;

pub fn format((time, zone): &(DateTime<FixedOffset>, Zone), layout: &str) -> String {
    let name = |full: &str, text: &str| {
        full.chars()
            .take(if text.len() == 3 { 3 } else { usize::MAX })
            .collect()
    };
    let written = parts(layout).map(|(part, text)| match part {
        Part::Literal => text.to_owned(),
        Part::Number(field) if text.starts_with('_') => {
            format!("{:1$}", value(time, field), text.len())
        }
        Part::Number(field) => format!("{:01$}", value(time, field), text.len()),
        Part::MonthName => name(MONTHS[time.month0() as usize], text),
        Part::WeekdayName => name(WEEKDAYS[time.weekday() as usize], text),
        Part::Meridiem if time.hour12().0 => text.to_owned(),
        Part::Meridiem => text.replace('P', "A").replace('p', "a"),
        Part::ZoneName => zone.abbreviation_at(time),
        Part::Offset => offset(time.offset().local_minus_utc(), text),
        Part::Fraction => fraction(time.nanosecond(), text),
    });
    written.collect()
}

fn value(time: &DateTime<FixedOffset>, field: Field) -> u32 {
    match field {
        Field::Year => time.year_ce().1,
        Field::ShortYear => time.year_ce().1 % 100,
        Field::Month => time.month(),
        Field::Day => time.day(),
        Field::DayOfYear => time.ordinal(),
        Field::Hour => time.hour(),
        Field::Hour12 => time.hour12().1,
        Field::Minute => time.minute(),
        Field::Second => time.second(),
    }
}

fn offset(seconds: i32, notation: &str) -> String {
    if seconds == 0 && notation.starts_with('Z') {
        return "Z".to_owned();
    }
    let sign = if seconds < 0 { '-' } else { '+' };
    let size = seconds.abs();
    let colon = if notation.contains(':') { ":" } else { "" };
    let mut text = format!(
        "{sign}{:02}{colon}{:02}{colon}{:02}",
        size / 3600,
        size / 60 % 60,
        size % 60
    );
    text.truncate(notation.len());
    text
}

fn fraction(nanoseconds: u32, notation: &str) -> String {
    let mut text = format!(
        "{}{nanoseconds:09}",
        if notation.starts_with(',') { ',' } else { '.' }
    );
    text.truncate(notation.len());
    if notation.ends_with('9') {
        text.trim_end_matches('0')
            .trim_end_matches(['.', ','])
            .to_owned()
    } else {
        text
    }
}
