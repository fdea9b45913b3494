//! The flags that say how to read a file.

use clap::Args;
use sought_engine::{Error, Mapping, Preset};

type Pair = (String, String);

#[derive(Args)]
#[command(next_help_heading = "Reading files")]
pub struct MappingFlags {
    /// `movielens`, `open-bandit`, or a TOML file of the flags below; they override it
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<String>,
    /// Read a field from a column: user=CustomerID, or for one action, play.duration=read_time
    #[arg(long, value_name = "FIELD=COLUMN", value_parser = pair)]
    map: Vec<Pair>,
    /// Give a field one value in every row: trigger=manual
    #[arg(long, value_name = "FIELD=VALUE", value_parser = pair)]
    set: Vec<Pair>,
    /// Replace a value: action:view=play
    #[arg(long, value_name = "FIELD:OLD=NEW", value_parser = renaming)]
    rename: Vec<(String, Pair)>,
    /// Add an event to each row where a column is true: like=is_like
    #[arg(long, value_name = "ACTION=COLUMN", value_parser = pair)]
    flag: Vec<Pair>,
    /// Add an event for each item in a column of lists: impression=ids_in_view
    #[arg(long, value_name = "ACTION=COLUMN", value_parser = pair)]
    each: Vec<Pair>,
    /// The unit of a time or a length of time: duration=ms
    #[arg(long, value_name = "FIELD=UNIT", value_parser = pair)]
    unit: Vec<Pair>,
    /// The rank of the top slot in the file [default: 1]
    #[arg(long, value_name = "N")]
    rank_from: Option<u32>,
    /// With no column of users, take each row as another person's
    #[arg(long)]
    anonymous: bool,
    /// Read only the rows where this holds: 'Quantity>0', or 'CustomerID!=' for not empty
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<String>,
    /// Name the columns of a file that has no header: user,item,rating,time
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Option<Vec<String>>,
    /// What stands between cells [default: found from the header]
    #[arg(long, value_name = "TEXT")]
    separator: Option<String>,
    /// Such as windows-1252 [default: UTF-8, or as a byte-order mark says]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The decimal mark, a point or a comma [default: found from each column]
    #[arg(long, value_name = "MARK")]
    decimal: Option<char>,
    /// A strftime pattern such as '%d/%m/%Y %H:%M', or `unix`
    #[arg(long, value_name = "PATTERN")]
    time_format: Option<String>,
    /// For times that have no offset: Europe/Paris or +01:00 [default: UTC]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    time_zone: Option<String>,
}

impl MappingFlags {
    pub fn into_preset(self) -> Result<Preset, Error> {
        let mut mapping = Mapping {
            map: self.map.into_iter().collect(),
            set: self.set.into_iter().collect(),
            rename: Default::default(),
            flag: self.flag.into_iter().collect(),
            each: self.each.into_iter().collect(),
            unit: self.unit.into_iter().collect(),
            rank_from: self.rank_from,
            anonymous: self.anonymous,
            conditions: self.conditions,
            columns: self.columns,
            separator: self.separator,
            encoding: self.encoding,
            decimal: self.decimal,
            time_format: self.time_format,
            time_zone: self.time_zone,
        };
        for (field, (old, new)) in self.rename {
            mapping.rename.entry(field).or_default().insert(old, new);
        }
        let preset = self.preset.as_deref().map(Preset::load).transpose()?;
        Ok(preset.unwrap_or_default().with(mapping))
    }
}

fn pair(text: &str) -> Result<Pair, &'static str> {
    let (key, value) = text.split_once('=').ok_or("there is no `=` in it")?;
    Ok((key.into(), value.into()))
}

fn renaming(text: &str) -> Result<(String, Pair), &'static str> {
    let (field, values) = text.split_once(':').ok_or("there is no `:` after the field")?;
    Ok((field.into(), pair(values)?))
}
