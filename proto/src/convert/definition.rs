//! A run's definition, to and from its message.

use coinperm_core::{Definition, DefinitionError, Template};

use super::field::parse_field;
use crate::generated::v1;
use crate::malformed::Malformed;

impl From<&Definition> for v1::Definition {
    fn from(definition: &Definition) -> Self {
        Self {
            size: definition.size as u32,
            symbols: definition.symbols.to_string(),
            template: definition.template.as_ref().map(Template::to_string),
            rule: definition.rule.to_string(),
            mode: definition.mode.to_string(),
            spectra: definition.spectra,
            no_symmetry: !definition.symmetry,
            seed: definition.seed,
        }
    }
}

impl TryFrom<&v1::Definition> for Definition {
    type Error = Malformed;

    fn try_from(message: &v1::Definition) -> Result<Self, Malformed> {
        let symbols = parse_field("symbols", &message.symbols)?;
        let template: Option<Template> = match &message.template {
            Some(text) => Some(parse_field("template", text)?),
            None => None,
        };
        let definition = Self::builder(message.size as usize)
            .symbols(symbols)
            .template(template)
            .rule(parse_field("rule", &message.rule)?)
            .mode(parse_field("mode", &message.mode)?)
            .spectra(message.spectra)
            .symmetry(!message.no_symmetry)
            .seed(message.seed)
            .build()?;
        Ok(definition)
    }
}

impl From<DefinitionError> for Malformed {
    fn from(cause: DefinitionError) -> Self {
        Self::new("definition", cause)
    }
}
