//! Measuring lists against choices that the model has not seen.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;
use sought_core::evidence::{Evidence, Fold};
use sought_core::ledger::{Arrivals, History};
use sought_core::limits::check_list_length;
use sought_core::request::ListRequest;
use sought_core::{ItemId, Numbering, Span, Time};
use sought_formats::{Preset, Reader};
use sought_rank::{Accuracy, Occasion, Slate, held_out_from};
use sought_store::Transaction;

use crate::snapshot::{Length, Snapshot};
use crate::{Engine, Error, Result, TrainRequest};

#[derive(Clone, Debug)]
pub struct EvaluateRequest {
    /// Later events, by which to judge the model in use. Without them, each person's latest
    /// choices are held out from a model that is trained for the purpose and not published.
    pub test: Option<(PathBuf, Preset)>,
    pub k: usize,
    pub repeats: Option<Span>,
    pub training: TrainRequest,
}

impl Default for EvaluateRequest {
    fn default() -> Self {
        Self { test: None, k: 10, repeats: None, training: TrainRequest::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    pub k: usize,
    pub people: usize,
    #[serde(flatten)]
    pub sought: Measures,
    /// The same for lists of what is popular.
    pub popularity: Measures,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Measures {
    pub ndcg: f64,
    pub recall: f64,
    /// The share of the items on offer that are in anyone's list.
    pub coverage: f64,
}

/// One person's list from Sought and from popularity, each with its accuracy.
type Outcome = [(Accuracy, Vec<ItemId>); 2];

/// What is known of a person at some time, and what they went on to choose.
struct Case<'a> {
    history: &'a History,
    known: Vec<Evidence<'a>>,
    chosen: BTreeSet<ItemId>,
    now: Time,
}

impl Engine {
    pub fn evaluate(&self, request: &EvaluateRequest) -> Result<Evaluation> {
        check_list_length("k", request.k)?;
        let now = crate::now(request.training.at);
        self.store.read(|store| {
            let outcomes = match &request.test {
                Some((path, preset)) => self.judge_by_file(
                    store,
                    Reader { preset, skip_invalid: false, progress: &self.progress },
                    path,
                    request,
                    now,
                )?,
                None => self.judge_by_latest(store, request, now)?,
            };
            if outcomes.is_empty() {
                return Err(Error::NothingToEvaluate(match request.test {
                    Some(_) => "the test file holds no deliberate choice that is new to its person",
                    None => "nobody has chosen three different items, so there is nothing to hold out",
                }));
            }
            let catalogue = self.catalogue(store)?;
            let on_offer = catalogue.ids().filter(|&id| catalogue.offers(id, now)).count();
            let [sought, popularity] =
                [0, 1].map(|list| Measures::of(outcomes.iter().map(|outcome| &outcome[list]), on_offer));
            Ok(Evaluation { k: request.k, people: outcomes.len(), sought, popularity })
        })
    }

    fn judge_by_latest(
        &self,
        store: &Transaction,
        request: &EvaluateRequest,
        now: Time,
    ) -> Result<Vec<Outcome>> {
        let cut = |evidence: &[Evidence]| {
            held_out_from(evidence.iter().map(choice), request.repeats.is_some()).unwrap_or(evidence.len())
        };
        let (config, catalogue) = (self.training_config(&request.training)?, self.catalogue(store)?);
        let (corpus, baselines) = self.corpus(store, &config, &catalogue, now, cut)?;
        let model =
            Arc::new(sought_rank::train(&corpus, baselines, &config, None, now, &self.progress).model);
        let snapshot = Snapshot::of(&config, catalogue, model, now);

        let judge_share = |histories: &[History]| {
            let cases = histories.iter().map(|history| {
                let mut known = snapshot.fold().evidence(history)?;
                let later = known.split_off(cut(&known));
                Ok(Case::new(history, known, &later, now))
            });
            judge(&snapshot, cases.collect::<Result<_>>()?, request)
        };
        let mut outcomes = Vec::new();
        self.for_everyone(store, "Evaluating", judge_share, |share| {
            outcomes.extend(share);
            Ok(())
        })?;
        Ok(outcomes)
    }

    fn judge_by_file(
        &self,
        store: &Transaction,
        reader: Reader,
        path: &std::path::Path,
        request: &EvaluateRequest,
        now: Time,
    ) -> Result<Vec<Outcome>> {
        let snapshot = self.snapshot(store, Some(now), Length::Long)?;
        if snapshot.model_id.is_none() {
            return Err(Error::NothingToEvaluate("there is no model to test; run `train` first"));
        }
        // Items that only the test mentions get numbers too, and count as misses.
        let mut numbering = Numbering::new(&snapshot.catalogue);
        let arrivals = Arrivals::new(reader.events(path)?.records.0, |name| numbering.number(name));
        let test_fold = Fold { now: Time::END, ..snapshot.fold() };
        let (people, mut outcomes): (Vec<_>, _) = (arrivals.people().collect(), Vec::new());
        for group in people.chunks(4096) {
            (self.progress)("Evaluating", outcomes.len() as u64, people.len() as u64);
            let histories = group.iter().map(|person| Ok((store.history(person.user())?, person)));
            let histories: Vec<_> = histories.collect::<Result<_>>()?;
            let shares = histories.par_chunks(96).map(|share| {
                let cases = share.iter().map(|(history, person)| {
                    let later = person.history()?;
                    Ok(Case::new(
                        history,
                        snapshot.fold().evidence(history)?,
                        &test_fold.evidence(&later)?,
                        now,
                    ))
                });
                judge(&snapshot, cases.collect::<Result<_>>()?, request)
            });
            outcomes.extend(shares.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        }
        Ok(outcomes)
    }
}

fn choice(evidence: &Evidence) -> Option<ItemId> {
    evidence.fact.item.filter(|_| evidence.weight() > 0.0)
}

impl<'a> Case<'a> {
    fn new(history: &'a History, known: Vec<Evidence<'a>>, later: &[Evidence], now: Time) -> Self {
        let now = later.first().and_then(|first| first.fact.time).unwrap_or(now);
        Self { history, known, chosen: later.iter().filter_map(choice).collect(), now }
    }
}

fn judge(snapshot: &Snapshot, cases: Vec<Case>, request: &EvaluateRequest) -> Result<Vec<Outcome>> {
    let list = ListRequest { n: request.k, repeats: request.repeats, ..ListRequest::default() };
    let mut outcomes = Vec::new();
    // Whether an item may come back depends on the time, so then each person has their own.
    for cases in cases.chunks(if request.repeats.is_some() { 1 } else { cases.len().max(1) }) {
        let now = if request.repeats.is_some() { cases[0].now } else { snapshot.now };
        let occasion = Occasion::new(Fold { now, ..snapshot.fold() }, &list);
        let people = cases.iter().map(|case| Ok(occasion.person_with(case.history, case.known.clone())?));
        let (people, ranker) = (people.collect::<Result<Vec<_>>>()?, snapshot.ranker(&occasion));
        let (mut seekers, mut answers) = (Vec::new(), Vec::new());
        for (case, person) in cases.iter().zip(&people) {
            let seeker = ranker.seeker(person);
            let chosen: BTreeSet<_> =
                case.chosen.iter().copied().filter(|&item| !seeker.gate.has_consumed(item)).collect();
            if !chosen.is_empty() {
                seekers.extend([seeker, ranker.admirer_of(None, person)]);
                answers.push(chosen);
            }
        }
        let outcome = |(pair, chosen): (&[Slate; 2], BTreeSet<ItemId>)| {
            pair.each_ref().map(|slate| {
                let items: Vec<ItemId> = slate.iter().map(|listed| listed.item()).collect();
                (Accuracy::of(items.iter().map(|item| chosen.contains(item)), chosen.len(), request.k), items)
            })
        };
        outcomes.extend(ranker.slates(&seekers).as_chunks().0.iter().zip(answers).map(outcome));
    }
    Ok(outcomes)
}

impl Measures {
    fn of<'a>(
        lists: impl ExactSizeIterator<Item = &'a (Accuracy, Vec<ItemId>)> + Clone,
        on_offer: usize,
    ) -> Self {
        let mean = |measure: fn(&Accuracy) -> f64| {
            lists.clone().map(|(accuracy, _)| measure(accuracy)).sum::<f64>() / lists.len() as f64
        };
        let listed: BTreeSet<_> = lists.clone().flat_map(|(_, items)| items).collect();
        Self {
            ndcg: mean(|accuracy| accuracy.ndcg),
            recall: mean(|accuracy| accuracy.recall),
            coverage: (listed.len() as f64 / on_offer.max(1) as f64).min(1.0),
        }
    }
}
