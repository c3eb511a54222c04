//! `player package`.

use std::path::{self, PathBuf};

use anyhow::Result;
use player_authoring::inputs::named;
use player_authoring::packaging;
use player_documents::json::Value;
use player_motion::package::{self, OutputPath, Package, PackageInfo, TimingKind};
use player_profiles::Name;
use serde::Serialize;

use crate::{progress, report, values};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Put motions of one rig into a package
    Create(Box<Create>),
    /// Print a package's manifest
    Inspect {
        /// A folder or a ZIP
        package: PathBuf,
        /// Fail unless the package can drive the rig of this profile
        #[arg(long, value_name = "FILE")]
        profile: Option<PathBuf>,
    },
    /// List the packages that are installed
    List {
        /// The folder of installed packages
        #[arg(long, value_name = "FOLDER")]
        root: PathBuf,
    },
    /// Verify a ZIP and unpack it to ROOT/ID/VERSION
    Install {
        archive: PathBuf,
        /// The folder of installed packages
        #[arg(long, value_name = "FOLDER")]
        root: PathBuf,
        /// Refuse the ZIP unless it has this SHA-256
        #[arg(long, value_name = "HEX")]
        sha256: Option<String>,
    },
    /// Verify a package and write it as a ZIP, the same every time
    Export {
        package: PathBuf,
        archive: PathBuf,
        /// Replace the ZIP if it exists
        #[arg(long)]
        overwrite: bool,
    },
}

#[derive(clap::Args)]
pub(crate) struct Create {
    /// Motions, or packages whose clips are all taken
    #[arg(required = true)]
    motions: Vec<PathBuf>,
    /// The folder to make, or a name that ends in .zip
    #[arg(long, value_name = "PATH")]
    output: PathBuf,
    /// The package's name
    #[arg(long, value_parser = values::name)]
    id: Name,
    /// A semantic version
    #[arg(long, default_value = "1.0.0")]
    version: String,
    /// What people call the package
    #[arg(long, value_name = "TEXT")]
    title: String,
    /// An SPDX identifier, or your own name for the terms
    #[arg(long, value_name = "ID")]
    license: String,
    /// Where the terms can be read
    #[arg(long, value_name = "URL")]
    license_url: String,
    /// Whom to credit
    #[arg(long, value_name = "TEXT")]
    attribution: String,
    /// Where the motion came from
    #[arg(long, value_name = "URL")]
    source_url: String,
    /// Whether the motions' beats are musical, or merely count seconds
    #[arg(long, value_name = "KIND", value_parser = values::choice::<TimingKind>())]
    timing_kind: TimingKind,
    /// Replace the package if it exists
    #[arg(long)]
    overwrite: bool,
}

/// Where a package has gone, as an object of one key.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum PackagePath {
    Installed(String),
    Archive(String),
}

pub(crate) fn run(command: Command) -> Result<()> {
    match command {
        Command::Create(args) => report::json(&create(*args)?),
        Command::Inspect { package: path, profile } => {
            let mut package = named(&path, Package::open(&path))?;
            if let Some(rig) = profile {
                let (path, rig, is_same) =
                    (path.display(), rig.display(), packaging::check_fit(&mut package, &path, &rig)?);
                report::note(match is_same {
                    true => format!("{path} has the profile of {rig}"),
                    false => format!(
                        "{path} fits {rig}: the fingerprints differ, but the channels and bones agree"
                    ),
                });
            }
            report::json(package.manifest().document())
        }
        Command::List { root } => report::json(&packaging::list(&root)?),
        Command::Install { archive, root, sha256 } => {
            let folder = progress::show("installing", |progress| {
                named(&archive, package::install(&archive, &root, sha256.as_deref(), progress))
            });
            report::json(&PackagePath::Installed(path::absolute(folder?)?.display().to_string()))
        }
        Command::Export { package, archive, overwrite } => {
            let output = OutputPath { path: &archive, overwrite };
            progress::show("exporting", |progress| packaging::export(&package, output, progress))?;
            report::json(&PackagePath::Archive(archive.display().to_string()))
        }
    }
    .map_err(Into::into)
}

fn create(args: Create) -> Result<Value> {
    let license = [("id", args.license), ("url", args.license_url), ("attribution", args.attribution)];
    let changes = "Split into one profile and gzipped recordings; no sample was changed.";
    let about = PackageInfo {
        id: args.id,
        version: args.version,
        title: args.title,
        license: Value::object(license.map(|(key, text)| (key, text.into()))),
        provenance: Value::object([("source_url", args.source_url.into()), ("changes", changes.into())]),
    };
    let output = OutputPath { path: &args.output, overwrite: args.overwrite };
    let manifest = progress::show("packaging", |progress| {
        packaging::create(&args.motions, &about, args.timing_kind, output, progress)
    });
    Ok(manifest?.document().clone())
}
