//! From a parsed command to an engine call.

use std::path::{Path, PathBuf};

use sought_engine::{Config, Engine, EvaluateRequest, Export, Exported, ImportRequest, List};

use crate::args::{self, Cli, Command, Exportable, Global, Importable, Keys, Models};
use crate::output::{print, tell};
use crate::{Failure, config, progress};

pub fn run(Cli { command, global }: Cli) -> Result<(), Failure> {
    let (json, at, config) =
        (global.json, global.at, global.config.as_deref().map(config::read).transpose()?.unwrap_or_default());
    let open =
        |access| open(&global, config.clone(), access).map(|engine| engine.on_progress(progress::show));
    match command {
        Command::Demo { no_serve: true, .. } => print(&sought_sim::demo(&Engine::in_memory(config)?)?, json),
        Command::Demo { flags, .. } => flags.demo(config, json),
        Command::Serve(flags) => {
            flags.serve(self::open(&global, config, Access::Create)?, &global.store, json)
        }
        Command::Keys(Keys::Create { scope }) => print(&open(Access::Create)?.create_key(scope)?, json),
        Command::Keys(Keys::List) => print(&open(Access::Read)?.keys()?, json),
        Command::Keys(Keys::Revoke { id }) => print(&open(Access::Change)?.revoke_key(&id)?, json),
        Command::Models(Models::List) => print(&open(Access::Read)?.models()?, json),
        Command::Models(Models::Use { id }) => print(&open(Access::Change)?.use_model(id)?, json),
        Command::Backup { file } => {
            let engine = open(Access::Change)?;
            engine.backup(&file)?;
            print(&engine.status()?, json)
        }
        Command::Restore { file } => {
            Engine::restore(&file, directory(&global)?)?;
            print(&open(Access::Change)?.status()?, json)
        }
        Command::Config => print(&config, json),
        Command::Status => print(&open(Access::Read)?.status()?, json),
        Command::Import(import) => {
            let skip_invalid_to = import
                .skip_invalid
                .then(|| import.rejected.unwrap_or_else(|| rejected_file(&import.files[0])));
            let request = ImportRequest {
                files: import.files,
                preset: import.mapping.into_preset()?,
                skip_invalid_to,
                at,
            };
            let imported = match import.records {
                Importable::Events => open(Access::Create)?.import_events(&request)?,
                Importable::Items => open(Access::Create)?.import_items(&request)?,
                Importable::Declarations => open(Access::Create)?.import_declarations(&request)?,
            };
            imported.notes.iter().for_each(|note| tell("note", note));
            print(&imported, json)
        }
        Command::Export(args::Export { records, out, user }) => {
            let what = match (records, user.as_deref()) {
                (Exportable::Events, user) => Export::Events { user },
                (Exportable::Evidence, user) => Export::Evidence { user, at },
                (Exportable::Declarations, user) => Export::Declarations { user },
                (Exportable::Slates, user) => Export::Slates { user },
                (Exportable::Items, None) => Export::Items,
                (Exportable::Erasures, None) => Export::Erasures,
                (_, Some(_)) => {
                    return Err(Failure::Usage("--user is not for items or erasures".into()));
                }
            };
            write(&out, json, || Ok(open(Access::Read)?.export(what, &out)?))
        }
        Command::Train(training) => print(&open(Access::Create)?.train(&training.request(at))?, json),
        Command::Recommend(args::Recommend { user, out, list, .. }) => match out {
            Some(out) => {
                write(&out, json, || Ok(open(Access::Read)?.recommend_all(&list.request(at)?, &out)?))
            }
            None => print_list(
                &open(Access::Read)?.recommend(&user.unwrap_or_default(), &list.request(at)?)?,
                json,
            ),
        },
        Command::Similar { item, user, list } => {
            print_list(&open(Access::Read)?.similar(&item, user.as_deref(), &list.request(at)?)?, json)
        }
        Command::Declare(flags) => {
            let declaration = flags.declaration(sought_engine::now(at));
            declaration.check().map_err(sought_engine::Error::from)?;
            print(&open(Access::Create)?.declare(declaration)?, json)
        }
        Command::Withdraw { user, id } => print(&open(Access::Change)?.withdraw(&user, &id, at)?, json),
        Command::State { user, target, occasion } => {
            print(&open(Access::Read)?.state(&user, &target, &occasion.request(at)?)?, json)
        }
        Command::Explain { user, item, list } => {
            print(&open(Access::Read)?.explain(&user, &item, &list.request(at)?)?, json)
        }
        Command::Merge { user, from } => print(&open(Access::Change)?.merge(&user, &from)?, json),
        Command::Evaluate(args::Evaluate { test, k, repeats, training, mapping }) => {
            let test = test.zip(Some(mapping.into_preset()?));
            let request = EvaluateRequest { test, k, repeats, training: training.request(at) };
            print(&open(Access::Read)?.evaluate(&request)?, json)
        }
        Command::Estimate(flags) if flags.reads_files() => {
            flags.run(&Engine::in_memory(config)?.on_progress(progress::show), at, json)
        }
        Command::Estimate(flags) => flags.run(&open(Access::Read)?, at, json),
        Command::Calibrate => print(&open(Access::Read)?.calibrate(at)?, json),
        Command::Simulate(flags) => print(&flags.run(config)?, json),
        Command::Forget(args::Forget { user, from, mapping }) => {
            let erased = match from {
                Some(file) => open(Access::Change)?.forget_from(&file, &mapping.into_preset()?)?,
                None => open(Access::Change)?.forget(&user.unwrap_or_default())?,
            };
            print(&erased, json)
        }
    }
}

/// What to do about a store that is not there.
#[derive(Clone, Copy)]
enum Access {
    /// Take it as empty, and leave nothing behind.
    Read,
    /// Fail, since the store that was meant is elsewhere.
    Change,
    Create,
}

fn directory(global: &Global) -> Result<&Path, Failure> {
    if global.store.to_string_lossy().contains("://") {
        return Err(Failure::Usage("--store takes a directory, not a URL".into()));
    }
    Ok(&global.store)
}

fn open(global: &Global, config: Config, access: Access) -> Result<Engine, Failure> {
    let absent = format!("there is no store at {}", directory(global)?.display());
    match access {
        Access::Read if !Engine::exists(&global.store) => {
            tell("note", &format!("{absent}; `sought import` makes one"));
            Ok(Engine::in_memory(config)?)
        }
        Access::Change if !Engine::exists(&global.store) => Err(Failure::Usage(absent)),
        _ => Ok(Engine::open(&global.store, config)?),
    }
}

fn rejected_file(input: &Path) -> PathBuf {
    let name = input.file_name().filter(|&name| name != "-").unwrap_or("input".as_ref());
    format!("{}.rejected.csv", name.to_string_lossy()).into()
}

fn print_list(list: &List, json: bool) -> Result<(), Failure> {
    if list.model.is_none() {
        tell("note", "there is no model yet, so this list is by popularity; run `sought train`");
    }
    print(list, json)
}

/// Reports on a written file, unless its rows have taken standard output.
fn write(out: &Path, json: bool, export: impl FnOnce() -> Result<Exported, Failure>) -> Result<(), Failure> {
    match out == Path::new("-") {
        true if json => Err(Failure::Usage("--json and `--out -` cannot share standard output".into())),
        true => export().map(drop),
        false => print(&export()?, json),
    }
}
