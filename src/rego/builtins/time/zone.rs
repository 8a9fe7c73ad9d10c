//! A time in one of the IANA database's zones. The database is built in, so no result depends on the machine.

use chrono::{DateTime, FixedOffset, Utc};
use jiff::Timestamp;
use jiff::tz::{TimeZone, TimeZoneDatabase};

pub struct Zone(TimeZone);

impl Zone {
    /// The local zone is UTC. As in Go, the case of a name matters.
    pub fn named(name: &str) -> Option<Self> {
        if matches!(name, "" | "Local" | "UTC") {
            return Some(Self(TimeZone::UTC));
        }
        let zone = TimeZoneDatabase::bundled().get(name).ok()?;
        (zone.iana_name() == Some(name)).then_some(Self(zone))
    }

    /// What the zone's clocks show at `time`.
    pub fn local(&self, time: DateTime<Utc>) -> Option<DateTime<FixedOffset>> {
        let offset = self
            .0
            .to_offset(Timestamp::from_second(time.timestamp()).ok()?);
        Some(time.with_timezone(&FixedOffset::east_opt(offset.seconds())?))
    }

    /// Such as `CEST`.
    pub fn abbreviation_at(&self, time: &DateTime<FixedOffset>) -> String {
        let instant = Timestamp::from_second(time.timestamp()).unwrap_or_default();
        self.0.to_offset_info(instant).abbreviation().to_owned()
    }
}
