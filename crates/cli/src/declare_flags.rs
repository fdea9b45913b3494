//! The arguments of `declare`.

use clap::Args;
use sought_engine::{Declaration, Span, Target, Time, Type};

#[derive(Args)]
pub struct DeclareFlags {
    user: String,
    /// like, save, follow, more, less, dislike, snooze, known_declined, interested_later, major_only or block
    #[arg(value_parser = Type::parse)]
    r#type: Type,
    /// KIND:NAME, where the kind is item, creator, series, topic, product, entity or format
    target: Target,
    /// How long it holds, such as 30d [default: 30d for snooze and interested_later, else until withdrawn]
    #[arg(long = "for", value_name = "SPAN", allow_hyphen_values = true)]
    life: Option<Span>,
    /// When it begins to hold [default: now]
    #[arg(long, value_name = "TIME")]
    start: Option<Time>,
    /// When it stops holding
    #[arg(long, value_name = "TIME", conflicts_with = "life")]
    expiry: Option<Time>,
    /// How fast a lift or a demotion fades
    #[arg(long, value_name = "SPAN")]
    half_life: Option<Span>,
    /// Multiplies a lift or a demotion [default: 1]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    strength: Option<f64>,
    /// Lets through items at least this important, from 0 to 1
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    importance: Option<f64>,
    /// It holds on this surface only
    #[arg(long, value_name = "NAME")]
    surface: Option<String>,
    /// It holds in this viewing session only
    #[arg(long, value_name = "ID", conflicts_with = "surface")]
    session: Option<String>,
    /// What a follow is for, if it is not for pleasure
    #[arg(long, value_name = "TEXT")]
    purpose: Option<String>,
    /// A note of where it came from
    #[arg(long, value_name = "TEXT")]
    source: Option<String>,
}

impl DeclareFlags {
    pub fn declaration(self, now: Time) -> Declaration {
        let Self {
            user,
            r#type,
            target,
            life,
            start,
            expiry,
            half_life,
            strength,
            importance,
            surface,
            session,
            purpose,
            source,
        } = self;
        let (time, expiry) = (Some(now), expiry.or(life.map(|life| start.unwrap_or(now) + life)));
        let blank = Declaration::new(&user, r#type, target);
        Declaration {
            time,
            start,
            expiry,
            half_life,
            strength,
            importance,
            surface,
            session,
            purpose,
            source,
            ..blank
        }
    }
}
