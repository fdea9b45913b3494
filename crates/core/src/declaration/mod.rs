//! What people say they want, and which of it holds.

mod precedence;
mod standing;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};
use utoipa::ToSchema;

pub use self::standing::{Held, Standing, Status};
use crate::config::DeclarationRules;
use crate::event::Action;
use crate::evidence::Evidence;
use crate::ledger::Damaged;
use crate::limits::{check_id, check_text};
use crate::{Catalogue, Invalid, Kind, Span, Target, Time, choose, stable_hash};

/// The id of a declaration that an event made is this, and then the event's id.
pub const EVENT_PREFIX: &str = "event:";

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
    ToSchema,
)]
#[serde(rename_all = "snake_case", try_from = "String")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Type {
    Like,
    Save,
    Follow,
    More,
    Less,
    Dislike,
    Snooze,
    KnownDeclined,
    InterestedLater,
    MajorOnly,
    Block,
}

impl Type {
    pub fn lifts(self) -> bool {
        matches!(self, Self::Like | Self::Save | Self::Follow | Self::More)
    }

    pub fn demotes(self) -> bool {
        matches!(self, Self::Less | Self::Dislike)
    }

    /// `Known declined` and `known-declined` are `known_declined`.
    pub fn parse(word: &str) -> Result<Self, Invalid> {
        choose("type", &word.trim().replace([' ', '-'], "_"))
    }
}

impl TryFrom<String> for Type {
    type Error = Invalid;

    fn try_from(word: String) -> Result<Self, Invalid> {
        Self::parse(&word)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Declaration {
    /// Unique within one person. If it is empty, it is derived from the rest.
    #[serde(default)]
    pub id: String,
    pub user: String,
    pub r#type: Type,
    pub target: Target,
    /// When it was said. It is filled in on arrival.
    pub time: Option<Time>,
    pub start: Option<Time>,
    pub expiry: Option<Time>,
    pub half_life: Option<Span>,
    /// Multiplies a lift or a demotion.
    pub strength: Option<f64>,
    /// An item at least this important is an exception.
    pub importance: Option<f64>,
    pub surface: Option<String>,
    pub session: Option<String>,
    /// Says that a follow is for work or study, and not a sign of taste.
    pub purpose: Option<String>,
    pub source: Option<String>,
    pub withdrawn: Option<Time>,
}

impl Declaration {
    pub fn new(user: &str, r#type: Type, target: Target) -> Self {
        Self {
            id: String::new(),
            user: user.into(),
            r#type,
            target,
            time: None,
            start: None,
            expiry: None,
            half_life: None,
            strength: None,
            importance: None,
            surface: None,
            session: None,
            purpose: None,
            source: None,
            withdrawn: None,
        }
    }

    /// What a like, save or follow event declares.
    pub fn of_event(user: &str, evidence: &Evidence, catalogue: &Catalogue) -> Result<Option<Self>, Damaged> {
        let Some(r#type) = evidence.class.declares() else { return Ok(None) };
        let (fact, event) = (evidence.fact, evidence.fact.details()?);
        let target = match event.creator.filter(|_| event.action == Action::Follow) {
            Some(creator) => Target::new(Kind::Creator, creator),
            None => Target::new(Kind::Item, catalogue.name(fact.item.ok_or(Damaged)?)),
        };
        let id = format!("{EVENT_PREFIX}{}", fact.printed_id());
        Ok(Some(Self { id, time: fact.time, ..Self::new(user, r#type, target) }))
    }

    /// The event that made it. Such a declaration is stored only to record its withdrawal.
    pub fn event_id(&self) -> Option<&str> {
        self.id.strip_prefix(EVENT_PREFIX)
    }

    pub fn check(&self) -> Result<(), Invalid> {
        use Type::{Follow, KnownDeclined, MajorOnly, Snooze};

        check_id("user", &self.user)?;
        check_id("target", &self.target.name)?;
        let own_id = Some(self.event_id().unwrap_or(&self.id)).filter(|id| !id.is_empty());
        for (field, id) in
            [("id", own_id), ("surface", self.surface.as_deref()), ("session", self.session.as_deref())]
        {
            id.map_or(Ok(()), |id| check_id(field, id))?;
        }
        check_text("purpose", self.purpose.as_deref().unwrap_or_default())?;
        check_text("source", self.source.as_deref().unwrap_or_default())?;
        Invalid::unless_share("importance", self.importance.unwrap_or_default())?;
        let (r#type, fades) = (self.r#type, self.r#type.lifts() || self.r#type.demotes());
        let has_exception = matches!(r#type, Snooze | KnownDeclined | MajorOnly);
        let rules = [
            (self.event_id().is_none() || self.withdrawn.is_some(), "id", "must not start with `event:`"),
            (self.strength.is_none_or(|it| (0.0..=10.0).contains(&it)), "strength", "must be from 0 to 10"),
            (
                self.importance.is_none() || has_exception,
                "importance",
                "is for snooze, known_declined and major_only",
            ),
            (
                self.half_life.is_none() || fades,
                "half_life",
                "is for like, save, follow, more, less and dislike",
            ),
            (self.half_life != Some(Span::ZERO), "half_life", "must be longer than 0"),
            (self.purpose.is_none() || r#type == Follow, "purpose", "is for follow"),
            (self.surface.is_none() || self.session.is_none(), "session", "cannot be given with `surface`"),
        ];
        rules.into_iter().try_for_each(|(holds, field, problem)| Invalid::unless(holds, field, problem))?;
        match self.expiry.zip(self.begins()) {
            Some((expiry, start)) if expiry <= start => {
                Err(Invalid::new("expiry", format!("must be after the start, {start}")))
            }
            _ => Ok(()),
        }
    }

    /// Gives it an id, if it has none, that depends only on what it says.
    pub fn identify(&mut self) {
        if self.id.is_empty() {
            let Self { user, r#type, target, time, start, expiry, half_life, strength, importance, .. } =
                &self;
            let said = (user, r#type, target, time, start, expiry, half_life, strength, importance);
            let said = serde_json::to_vec(&(said, &self.surface, &self.session, &self.purpose, &self.source));
            self.id = format!("{:016x}", stable_hash(said.expect("plain values"), 0));
        }
    }

    /// Fills in what was left to the defaults, so that a later config cannot change what was said.
    pub fn complete(&mut self, now: Time, rules: &DeclarationRules) -> Result<(), Invalid> {
        if self.event_id().is_none() {
            let time = *self.time.get_or_insert(self.start.map_or(now, |start| start.min(now)));
            self.expiry =
                self.expiry.or(rules.life(self.r#type).map(|life| self.start.unwrap_or(time) + life));
            self.half_life = self.half_life.or(rules.half_life(self.r#type));
            self.importance = self.importance.or((self.r#type == Type::MajorOnly).then_some(rules.major));
        }
        self.check()
    }

    /// An earlier withdrawal stands.
    pub fn withdraw(&mut self, time: Time) {
        self.withdrawn = Some(self.withdrawn.map_or(time, |earlier| earlier.min(time)));
    }

    pub fn begins(&self) -> Option<Time> {
        self.start.or(self.time)
    }

    /// Whether, in force, it keeps out an item of this importance.
    #[inline]
    pub fn excludes(&self, importance: impl FnOnce() -> Option<f64>) -> bool {
        match self.r#type {
            Type::Dislike => self.target.kind == Kind::Item,
            r#type if r#type.lifts() || r#type.demotes() => false,
            _ => self.importance.is_none_or(|threshold| importance().unwrap_or_default() < threshold),
        }
    }

    pub fn applies_on(&self, surface: Option<&str>, session: Option<&str>) -> bool {
        let covers = |own: &Option<String>, asked| own.is_none() || own.as_deref() == asked;
        covers(&self.surface, surface) && covers(&self.session, session)
    }
}
