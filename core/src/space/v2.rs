//! Numbering 2.

use super::definition::Definition;
use super::mode::Mode;
use super::plan::Plan;
use super::v1;
use crate::game::Rule;

pub(super) fn plan(definition: &Definition) -> Plan {
    let mut plan = v1::plan(definition);
    let has_cut = definition.mode == Mode::Spectrum || definition.size == 5 && definition.can_be_finished();
    if definition.rule == Rule::Sequential && has_cut && plan.reduction.group_order() == 1 {
        plan.free_cells.reverse();
    }
    plan
}
