//! What happens once a video starts.

use rand::RngExt;
use sought_core::Span;
use sought_engine::{Action, Trigger};

use super::trace::{Complaint, Viewing};
use super::{Act, Visit};
use crate::chance::normal;

/// The value of whatever else they could do with the time.
const ALTERNATIVE: f64 = 0.3;
/// How far a first impression is from the true value.
const MISJUDGEMENT: f64 = 0.15;
/// They leave at once what seems worth less than this. They are less patient with what they did not choose.
const PATIENCE: f64 = 0.15;
const PATIENCE_WITH_AUTOPLAY: f64 = 0.4;
/// On a page, this many skips end the visit.
const SKIPS: usize = 2;
/// The chance that someone who is not attending lets one more video start.
const DRIFT: f64 = 2.0 / 3.0;
const SEEK: f64 = 0.3;
const LIKE: f64 = 0.3;
/// The share of those who would speak up who do so about a single disappointment.
const DISLIKE: f64 = 0.2;

/// The utility of watching this share of a video of this value.
#[inline]
pub fn gain(value: f64, share: f64) -> f64 {
    share * (value - ALTERNATIVE)
}

impl Visit<'_> {
    /// Plays the videos in turn. A distracted person lets them run, and gets nothing from them.
    pub(super) fn autoplay(&mut self, videos: impl IntoIterator<Item = (u32, usize)>) {
        let (is_distracted, mut skips) = (self.happens(self.viewer.distraction), 0);
        for (rank, video) in videos {
            if is_distracted {
                let seconds = self.world.videos[video].seconds;
                self.play(video, Trigger::Autoplay, Some(rank), seconds, None);
                if !self.happens(DRIFT) {
                    return;
                }
            } else if self.seconds_left > 0.0 && (self.world.scenario.site.feed || skips < SKIPS) {
                self.watch(video, Trigger::Autoplay, Some(rank));
                skips += usize::from(self.trace.acts.last().is_some_and(|act| act.action == Action::Skip));
            }
        }
    }

    pub(super) fn watch(&mut self, number: usize, trigger: Trigger, rank: Option<u32>) {
        let (video, viewers) = (&self.world.videos[number], &self.world.scenario.viewers);
        let is_unwanted = self.objects_to(number) || self.has_watched(number);
        let value = if is_unwanted { 0.0 } else { self.value(number) };
        let keenness = value
            + normal(&mut self.rng, MISJUDGEMENT)
            + viewers.familiarity.0 * self.mind.familiarity(video);
        let is_autoplay = trigger == Trigger::Autoplay;
        let stays = !is_unwanted && keenness >= if is_autoplay { PATIENCE_WITH_AUTOPLAY } else { PATIENCE };
        let seconds = match stays {
            true => (keenness.min(1.0) * video.seconds).min(self.seconds_left).ceil(),
            false => self.rng.random_range(2..8).into(),
        };
        let seeks = (stays && self.happens(SEEK * value)).then_some(1);
        self.play(number, trigger, rank, seconds, seeks);

        let utility = gain(value, seconds / video.seconds);
        self.trace.utility += utility;
        let viewing = self.trace.viewings.last_mut().expect("it has just played");
        *viewing = Viewing { is_attended: true, value, utility, ..*viewing };
        self.mind.watched.insert(number);

        if stays && self.happens(LIKE * value * value) {
            self.log(self.act(Action::Like, number, Trigger::Unknown));
        } else if is_autoplay && !stays {
            self.log(self.act(Action::Skip, number, Trigger::Unknown));
        }
        if value > 0.5 {
            self.mind.last_enjoyed = Some(number);
        } else if value < ALTERNATIVE && !is_autoplay {
            self.mind.last_disappointment = Some(number);
            if self.happens(DISLIKE * viewers.declare.0) {
                self.trace.complaints.push(Complaint { video: number, time: self.time, aversion: None });
            }
        }
    }

    fn play(&mut self, video: usize, trigger: Trigger, rank: Option<u32>, seconds: f64, seeks: Option<u32>) {
        self.time = self.time + Span::from_seconds(1.0);
        self.log(Act { rank, seconds: Some(seconds), seeks, ..self.act(Action::Play, video, trigger) });
        let value = self.value(video);
        self.trace.viewings.push(Viewing { video, time: self.time, is_attended: false, value, utility: 0.0 });
        *self.mind.heard.entry(self.world.videos[video].creator).or_default() += 1;
        (self.time, self.seconds_left) =
            (self.time + Span::from_seconds(seconds), self.seconds_left - seconds);
    }
}
