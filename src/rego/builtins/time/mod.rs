//! The `time.*` builtins. A time is nanoseconds since 1970, alone or in an array with a zone's
//! name.
//!
//! chrono does the calendar, and jiff the zones. Policies write layouts and durations in Go's notation,
//! which neither knows, so the other files of this folder read and write those.

mod duration;
mod format;
mod layout;
mod parse;
mod zone;

use chrono::{DateTime, Datelike, FixedOffset, Months, NaiveDate, TimeDelta, Timelike, Utc};

use super::arguments::Arguments;
use super::signature::{ARRAY, NUMBER, STRING};
use super::{Builtin, Context, Failure, Outcome};
use crate::value::{Types, Value};
use zone::Zone;

const TIME: Types = NUMBER.or(ARRAY);

pub const TABLE: &[Builtin] = &[
    Builtin::total("time.now_ns", &[], NUMBER, now).impure(),
    Builtin::partial("time.parse_ns", &[STRING, STRING], NUMBER, |args, _| {
        parsed(args.string(0)?, args.string(1)?)
    }),
    Builtin::partial("time.parse_rfc3339_ns", &[STRING], NUMBER, |args, _| {
        parsed("RFC3339", args.string(0)?)
    }),
    Builtin::partial("time.parse_duration_ns", &[STRING], NUMBER, parse_duration),
    Builtin::partial("time.format", &[TIME], STRING, formatted),
    Builtin::partial("time.weekday", &[TIME], STRING, |args, _| {
        Ok(format::format(&time(args, 0)?, "Monday").into())
    }),
    Builtin::partial("time.date", &[TIME], ARRAY, |args, _| {
        Ok(numbers(&fields(&time(args, 0)?.0)[..3]))
    }),
    Builtin::partial("time.clock", &[TIME], ARRAY, |args, _| {
        Ok(numbers(&fields(&time(args, 0)?.0)[3..]))
    }),
    Builtin::partial(
        "time.add_date",
        &[TIME, NUMBER, NUMBER, NUMBER],
        NUMBER,
        add_date,
    ),
    Builtin::partial("time.diff", &[TIME, TIME], ARRAY, difference),
];

const OUT_OF_RANGE: Failure = Failure::Invalid("time outside of valid range");

fn now(args: &[Value], context: &mut Context) -> Outcome {
    context.draw_once("time.now_ns", args, || {
        Utc::now().timestamp_nanos_opt().unwrap_or(i64::MAX).into()
    })
}

fn time(args: &[Value], at: usize) -> Result<(DateTime<FixedOffset>, Zone), Failure> {
    let malformed = Failure::Type(
        at,
        "nanoseconds, or an array of nanoseconds and a time zone",
    );
    let parts = args
        .value(at)
        .as_array()
        .unwrap_or(std::slice::from_ref(args.value(at)));
    let nanoseconds = parts.first().and_then(Value::as_number).ok_or(malformed)?;
    let name = parts.get(1).map_or(Some(""), Value::as_str);
    let zone = Zone::named(name.ok_or(malformed)?).ok_or(Failure::Invalid("unknown time zone"))?;
    let nanoseconds = nanoseconds.as_i64();
    let nanoseconds = nanoseconds.ok_or(Failure::Invalid("timestamp too big"))?;
    let local = zone.local(DateTime::from_timestamp_nanos(nanoseconds));
    Ok((local.ok_or(OUT_OF_RANGE)?, zone))
}

fn nanoseconds(time: Option<DateTime<Utc>>) -> Outcome {
    time.and_then(|time| time.timestamp_nanos_opt())
        .map(Value::from)
        .ok_or(OUT_OF_RANGE)
}

fn parsed(layout: &str, text: &str) -> Outcome {
    let time = parse::parse(layout::named(layout), text);
    nanoseconds(Some(time.ok_or(Failure::Invalid(
        "the string is not a time in that layout",
    ))?))
}

fn parse_duration(args: &[Value], _: &mut Context) -> Outcome {
    duration::nanoseconds(args.string(0)?)
        .map(Value::from)
        .ok_or(Failure::Invalid("invalid duration"))
}

fn formatted(args: &[Value], _: &mut Context) -> Outcome {
    let layout = args
        .value(0)
        .as_array()
        .and_then(|parts| parts.get(2))
        .map_or(Some(""), Value::as_str);
    let layout = layout.ok_or(Failure::Type(0, "an array whose third item is a layout"))?;
    Ok(format::format(
        &time(args, 0)?,
        layout::named(if layout.is_empty() {
            "RFC3339Nano"
        } else {
            layout
        }),
    )
    .into())
}

/// From the year to the second.
fn fields(time: &DateTime<FixedOffset>) -> [i64; 6] {
    let [month, day, hour, minute, second] = [
        time.month(),
        time.day(),
        time.hour(),
        time.minute(),
        time.second(),
    ]
    .map(i64::from);
    [time.year().into(), month, day, hour, minute, second]
}

fn numbers(fields: &[i64]) -> Value {
    Value::array(fields.iter().copied().map(Value::from))
}

/// As in Go, a day past the end of its month runs into the next: October 31 and a month is December
/// 1.
fn add_date(args: &[Value], _: &mut Context) -> Outcome {
    let (time, zone) = time(args, 0)?;
    let years = args.int(1)?;
    let months = args.int(2)?;
    let days = args.int(3)?;
    let moved = || {
        let months = years
            .checked_add(time.year().into())?
            .checked_mul(12)?
            .checked_add(months)?;
        let months = Months::new(months.checked_add(time.month0().into())?.try_into().ok()?);
        let first = NaiveDate::from_ymd_opt(0, 1, 1)?
            .checked_add_months(months)?
            .and_time(time.time());
        let local = first
            .checked_add_signed(TimeDelta::try_days(days.checked_add(time.day0().into())?)?)?;
        // Asking twice is how Go settles a local time that the clocks skip or repeat.
        let at_offset_of = |utc| {
            let moved = local.checked_sub_offset(*zone.local(utc)?.offset());
            Some(moved?.and_utc())
        };
        at_offset_of(at_offset_of(local.and_utc())?)
    };
    nanoseconds(moved())
}

fn difference(args: &[Value], _: &mut Context) -> Outcome {
    let (first, zone) = time(args, 0)?;
    let second = zone.local(time(args, 1)?.0.to_utc()).ok_or(OUT_OF_RANGE)?;
    let earlier = first.min(second);
    let later = first.max(second);
    let sizes = [0, 12, earlier.num_days_in_month().into(), 24, 60, 60];
    let mut difference = fields(&later);
    let mut borrowed = 0;
    for ((field, subtracted), size) in difference.iter_mut().zip(fields(&earlier)).zip(sizes).rev()
    {
        *field -= subtracted + borrowed;
        borrowed = i64::from(*field < 0);
        *field += borrowed * size;
    }
    Ok(numbers(&difference))
}
