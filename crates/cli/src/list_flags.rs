//! The flags that describe a request for a list.

use clap::Args;
use sought_engine::{Error, Filter, ListRequest, Span, Time};

/// What bears on a person's state as well as on their list.
#[derive(Args)]
#[command(next_help_heading = "The occasion")]
pub struct OccasionFlags {
    /// Where the list is shown; the config may set defaults for it
    #[arg(long, value_name = "NAME")]
    surface: Option<String>,
    /// The viewing session, for declarations that hold only within it
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// What the person can spend: time=600 or time=10m, attention=, money=, commitment=
    #[arg(long, value_name = "RESOURCE=AMOUNT")]
    budget: Vec<String>,
    /// What the person is occupied with: topic:ai
    #[arg(long, value_name = "TARGET")]
    context: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "The list")]
pub struct ListFlags {
    /// The length of the list
    #[arg(short, default_value_t = 10)]
    n: usize,
    /// Keep to a target or label: topic:chess, language:de, or '!format:short' to leave it out
    #[arg(long, value_name = "TERM")]
    filter: Vec<String>,
    /// Keep to what was published this recently, such as 48h
    #[arg(long, value_name = "SPAN")]
    max_age: Option<Span>,
    /// Leave out these items
    #[arg(long, value_name = "ITEMS", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Rank these items and no others
    #[arg(long, value_name = "ITEMS", value_delimiter = ',')]
    candidates: Option<Vec<String>>,
    /// Let an item come back this long after it was consumed, such as 7d
    #[arg(long, value_name = "SPAN")]
    repeats: Option<Span>,
    #[command(flatten)]
    occasion: OccasionFlags,
}

impl OccasionFlags {
    pub fn request(self, at: Option<Time>) -> Result<ListRequest, Error> {
        let Self { surface, session, budget, context } = self;
        let budget = if budget.is_empty() { Default::default() } else { budget.join(",").parse()? };
        let context = terms(&context).map(str::parse).collect::<Result<_, _>>()?;
        Ok(ListRequest { surface, session, budget, context, at, ..ListRequest::default() })
    }
}

impl ListFlags {
    pub fn request(self, at: Option<Time>) -> Result<ListRequest, Error> {
        let Self { n, filter, max_age, exclude, candidates, repeats, occasion } = self;
        let filters = vec![Filter(terms(&filter).map(String::from).collect())];
        Ok(ListRequest { n, filters, max_age, exclude, candidates, repeats, ..occasion.request(at)? })
    }
}

/// `topic:a,topic:b` is two terms, and `creator:Smith, Jo` is one.
fn terms(values: &[String]) -> impl Iterator<Item = &str> {
    values.iter().flat_map(|value| {
        match value.contains(',') && value.split(',').all(|part| part.contains(':')) {
            true => value.split(',').map(str::trim_start).collect(),
            false => vec![value.as_str()],
        }
    })
}
