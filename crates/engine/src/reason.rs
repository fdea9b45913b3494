//! Why an item is in a list, in a viewer's words.

use sought_core::declaration::Type;
use sought_core::{Catalogue, Item, ItemId, Kind, Target};
use sought_rank::{Cause, Listed, Part, Seeker};

/// The source of an item and its one-line reason. `from_taste` words a reason that the models give.
pub(crate) fn source_and_reason(
    listed: &Listed,
    seeker: &Seeker,
    context: &[Target],
    catalogue: &Catalogue,
    from_taste: impl FnOnce() -> Option<String>,
) -> (&'static str, String) {
    let (item, parts) = (listed.item(), &listed.parts);
    let subject =
        |target: &Target| if target.kind == Kind::Item { "this".into() } else { target.name.clone() };

    let cause = seeker.cause(item).filter(|_| parts.get(Part::Lift) > parts.get(Part::Relevance));
    let (source, reason) = match (cause, parts.greatest()) {
        (Some(Cause::NextEpisode), _) => {
            let series = catalogue.item(item).and_then(|item| item.series.as_deref());
            ("series", format!("Next in {}", series.unwrap_or_default()))
        }
        (Some(Cause::Reminder(said)), _) => {
            ("reminder", format!("You wanted to come back to {}", subject(&said.target)))
        }
        (Some(Cause::Declared(said)), _) => {
            let words = match said.r#type {
                Type::Save => "You saved",
                Type::Follow => "You follow",
                Type::Like => "You like",
                _ => "You asked for more of",
            };
            (said.r#type.into(), format!("{words} {}", subject(&said.target)))
        }
        _ if parts.get(Part::Relevance) > 0.0 => {
            let is_match =
                |target: &&Target| catalogue.keys(item).any(|key| Some(key) == catalogue.key(target));
            let matched = context.iter().find(is_match).filter(|target| target.kind != Kind::Item);
            (
                "relevance",
                matched.map_or("Relevant to what you are doing".into(), |target| {
                    format!("Related to {}", target.name)
                }),
            )
        }
        (_, Some(Part::Interest)) => ("interest", from_taste().unwrap_or_default()),
        (_, Some(Part::Intent)) => ("intent", from_taste().unwrap_or_default()),
        (_, Some(Part::Popularity)) => ("popularity", "Popular lately".into()),
        (_, Some(Part::Affinity)) => {
            let key = seeker.favourite_group(item);
            let mut groups = catalogue.item(item).into_iter().flat_map(Item::groups);
            let group = groups.find(|&(kind, name)| catalogue.key(&Target::new(kind, name)) == key);
            ("affinity", group.map(|(_, name)| format!("You often choose {name}")).unwrap_or_default())
        }
        (_, Some(Part::Uptake | Part::Satisfaction)) => ("reception", "Well received".into()),
        _ => ("catalogue", String::new()),
    };
    (source, if reason.is_empty() { "Something different".into() } else { reason.replace(['\r', '\n'], " ") })
}

/// What a viewer would call the item.
pub(crate) fn label(catalogue: &Catalogue, item: ItemId) -> &str {
    catalogue.title(item).unwrap_or(catalogue.name(item))
}
