//! The values of `modified:`.

use std::ops::Range;

use jiff::civil::Date;
use jiff::{Span, ZonedDateTime};

enum When {
    /// A day, month or year.
    Period(Range<i64>),
    /// The moment that long ago.
    Age(i64),
}

/// The times meant, in seconds since 1970.
pub(super) fn parse(value: &str, now: &ZonedDateTime) -> Option<Range<i64>> {
    let value = crate::text::fold(value);
    if let Some((from, to)) = value.split_once("..") {
        let bounds = |text: &str, open| match text {
            "" => Some(open..open),
            _ => when(text, now).map(|when| match when {
                When::Period(period) => period,
                When::Age(moment) => moment..moment,
            }),
        };
        let (from, to) = (bounds(from, i64::MIN)?, bounds(to, i64::MAX)?);
        return Some(from.start.min(to.start)..from.end.max(to.end));
    }
    let operand = value.trim_start_matches(['<', '>', '=']);
    Some(match (&value[..value.len() - operand.len()], when(operand, now)?) {
        ("" | "=", When::Period(period)) => period,
        (">", When::Period(period)) => period.end..i64::MAX,
        (">=", When::Period(period)) => period.start..i64::MAX,
        ("<", When::Period(period)) => i64::MIN..period.start,
        ("<=", When::Period(period)) => i64::MIN..period.end,
        ("" | "<" | "<=", When::Age(moment)) => moment..i64::MAX,
        (">" | ">=", When::Age(moment)) => i64::MIN..moment,
        _ => return None,
    })
}

/// Whether typing on could still make a date or an age of this.
pub(super) fn may_become_one(value: &str) -> bool {
    let last = value.rsplit("..").next().unwrap_or(value).trim_start_matches(['<', '>', '=', '.']);
    last.starts_with(char::is_numeric) || ["today", "yesterday", "今天", "昨天"].iter().any(|day| day.starts_with(last))
}

fn when(text: &str, now: &ZonedDateTime) -> Option<When> {
    let period = |first: Date, length: Span| {
        let midnight = |date: Date| Some(date.to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp().as_second());
        Some(When::Period(midnight(first)?..midnight(first.checked_add(length).ok()?)?))
    };
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let (span, count) = (Span::new(), number.parse::<i64>().ok());
    let age = match unit {
        "today" | "今天" => return period(now.date(), span.days(1)),
        "yesterday" | "昨天" => return period(now.date().yesterday().ok()?, span.days(1)),
        "min" => span.try_minutes(count?),
        "h" | "小时" => span.try_hours(count?),
        "d" | "天" => span.try_days(count?),
        "w" | "周" => span.try_weeks(count?),
        "m" | "mo" | "个月" => span.try_months(count?),
        "y" => span.try_years(count?),
        _ => {
            let fields: Vec<_> =
                text.split(['-', '/', '.']).map(|field| field.parse::<i8>().ok()).skip(1).collect::<Option<_>>()?;
            let year = number.parse().ok().filter(|_| number.len() == 4 && !unit.starts_with(char::is_alphabetic))?;
            return match fields[..] {
                [] => period(Date::new(year, 1, 1).ok()?, span.years(1)),
                [month] => period(Date::new(year, month, 1).ok()?, span.months(1)),
                [month, day] => period(Date::new(year, month, day).ok()?, span.days(1)),
                _ => None,
            };
        }
    };
    Some(When::Age(now.checked_sub(age.ok()?).ok()?.timestamp().as_second()))
}
