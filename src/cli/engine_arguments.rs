//! The flags of every command that runs rules.

use std::path::PathBuf;

use crate::{
    engine::{Config, Engine},
    values::Factor,
};

#[derive(clap::Args)]
pub struct EngineArguments {
    /// YAML file of rule levels, exemptions, defaults and guardrails
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The part of each ResourceQuota that an autoscaler's maximum may fill
    #[arg(long, value_name = "F", default_value = "1", value_parser = parse_share)]
    quota_share: Factor,
}

impl EngineArguments {
    pub fn engine(&self) -> anyhow::Result<Engine> {
        let config = self.config.as_deref().map(Config::load).transpose()?.unwrap_or_default();
        // Scaling rounds down, which a whole quota must not be.
        let quota_share = self.quota_share.cmp_to_one().is_lt().then(|| self.quota_share.clone());
        Ok(Engine { config, quota_share, watches_cluster: false })
    }
}

fn parse_share(text: &str) -> Result<Factor, &'static str> {
    match text.parse::<Factor>() {
        Ok(share) if !share.is_zero() && share.cmp_to_one().is_le() => Ok(share),
        _ => Err("expected a number above 0 and at most 1"),
    }
}
