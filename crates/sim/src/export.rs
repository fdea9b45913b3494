//! Writing a run's log, and the truth behind it.

use std::path::Path;

use serde_json::json;
use sought_formats::{Cell, DECLARATIONS, EVENTS, ITEMS, Kind, Schema, SchemaField, Writer, event_cells};

use crate::visit::Trace;
use crate::{Result, World};

const VIDEOS: Schema = &[
    SchemaField::new("item", Kind::Text),
    SchemaField::new("quality", Kind::Number),
    SchemaField::new("appeal", Kind::Number),
    SchemaField::new("bait", Kind::Flag),
    SchemaField::new("vector", Kind::Vector),
];
const VIEWERS: Schema = &[
    SchemaField::new("user", Kind::Text),
    SchemaField::new("distraction", Kind::Number),
    SchemaField::new("offset", Kind::Number),
    SchemaField::new("vector", Kind::Vector),
];
const PLAYS: Schema = &[
    SchemaField::new("user", Kind::Text),
    SchemaField::new("item", Kind::Text),
    SchemaField::new("time", Kind::Time),
    SchemaField::new("attended", Kind::Flag),
    SchemaField::new("value", Kind::Number),
    SchemaField::new("utility", Kind::Number),
];

/// Writes what is the same under every policy.
pub fn write_world(world: &World, directory: &Path) -> Result<()> {
    let mut items = create(directory, "items.csv", ITEMS)?;
    let mut videos = create(directory, "true-items.csv", VIDEOS)?;
    let mut viewers = create(directory, "true-people.csv", VIEWERS)?;
    for video in &world.videos {
        items.record(&video.item())?;
        videos.record(&json!({
            "item": video.name, "quality": video.quality, "appeal": video.appeal, "bait": video.is_bait,
            "vector": video.point,
        }))?;
    }
    for viewer in &world.viewers {
        viewers.record(&json!({
            "user": viewer.name, "distraction": viewer.distraction, "offset": viewer.offset, "vector": viewer.taste,
        }))?;
    }
    finish([items, videos, viewers])
}

/// What happened under one policy.
pub struct Log {
    events: Writer,
    declarations: Writer,
    plays: Writer,
}

impl Log {
    pub fn create(directory: &Path) -> Result<Self> {
        Ok(Self {
            events: create(directory, "events.csv", EVENTS)?,
            declarations: create(directory, "declarations.csv", DECLARATIONS)?,
            plays: create(directory, "true-plays.csv", PLAYS)?,
        })
    }

    pub fn add(&mut self, world: &World, traces: &[Trace], has_types: bool) -> Result<()> {
        for trace in traces {
            trace.events(world).try_for_each(|event| self.events.row(event_cells(&event)))?;
            trace.declarations(world, has_types).try_for_each(|said| self.declarations.record(&said))?;
            for viewing in &trace.viewings {
                self.plays.row([
                    Cell::Text(&world.viewers[trace.person].name),
                    Cell::Text(&world.videos[viewing.video].name),
                    Cell::Time(viewing.time),
                    Cell::Flag(viewing.is_attended),
                    Cell::Number(viewing.value),
                    Cell::Number(viewing.utility),
                ])?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        finish([self.events, self.declarations, self.plays])
    }
}

fn create(directory: &Path, name: &str, schema: Schema) -> Result<Writer> {
    std::fs::create_dir_all(directory).map_err(|error| sought_formats::Error::Write {
        file: directory.display().to_string(),
        problem: error.to_string(),
    })?;
    Ok(Writer::create(&directory.join(name), schema)?)
}

fn finish(files: [Writer; 3]) -> Result<()> {
    Ok(files.into_iter().try_for_each(|file| file.finish().map(drop))?)
}
