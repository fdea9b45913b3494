//! Reading a config file.

use std::path::Path;

use sought_engine::Config;

use crate::Failure;

/// With the config that its experiment names, whose path counts from its own folder.
pub fn read(path: &Path) -> Result<Config, Failure> {
    let mut config = parse(path)?;
    if let Some(experiment) = config.experiment.as_mut().filter(|experiment| experiment.settings.is_none())
        && let Some(name) = experiment.config.take()
    {
        experiment.settings = Some(parse(&path.with_file_name("").join(name))?.into());
    }
    config.check().map_err(|error| refusal(path, error))?;
    Ok(config)
}

fn parse(path: &Path) -> Result<Config, Failure> {
    let text = std::fs::read_to_string(path).map_err(|error| refusal(path, error))?;
    toml::from_str(&text).map_err(|error| refusal(path, error))
}

fn refusal(path: &Path, error: impl std::fmt::Display) -> Failure {
    Failure::Usage(format!("{}: {error}", path.display()))
}
