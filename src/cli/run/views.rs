//! Variables at one binding are views of one buffer or image, and always hold the same bytes.

use super::variables::{Contents, Role, Variable};
use crate::device::Inputs;

/// The positions of the variables that are views of the same thing as this one, its own included.
fn views_of(variables: &[Variable], index: usize) -> Vec<usize> {
    let binding = |variable: &Variable| match variable.role {
        Role::Descriptor { set, binding, .. } => Some((set, binding)),
        _ => None,
    };
    let own = binding(&variables[index]);
    let is_view = |&other: &usize| other == index || (own.is_some() && binding(&variables[other]) == own);
    (0..variables.len()).filter(is_view).collect()
}

/// Whether the shader can write a variable through any of its views.
pub fn may_change(variables: &[Variable], index: usize) -> bool {
    views_of(variables, index).into_iter().any(|view| variables[view].is_result)
}

/// Gives the contents of a variable to its other views. A buffer grows to the size that each of them needs.
pub fn share(variables: &mut [Variable], source: usize) {
    let views = views_of(variables, source);
    if views.len() == 1 {
        return;
    }
    let (mut shared_bytes, shared_image) = match &variables[source].contents {
        Contents::Data(_, bytes) => (Some(bytes.clone()), None),
        Contents::Image(_, image) => (None, image.clone()),
        Contents::Sampler(_) => return,
    };
    for &view in &views {
        if let (Contents::Data(layout, _), Some(bytes)) = (&variables[view].contents, &mut shared_bytes) {
            bytes.resize(bytes.len().max(layout.size()), 0);
        }
    }
    for view in views {
        match (&mut variables[view].contents, &shared_bytes) {
            (Contents::Data(_, bytes), Some(shared)) => bytes.clone_from(shared),
            (Contents::Image(_, image), None) => image.clone_from(&shared_image),
            _ => {}
        }
    }
}

/// Adds the variables to the inputs, each binding once. Returns the position of each among the resources.
pub fn supply(variables: &mut [Variable], inputs: &mut Inputs) -> Result<Vec<Option<usize>>, String> {
    let mut positions = vec![None; variables.len()];
    for index in 0..variables.len() {
        let views = views_of(variables, index);
        if views[0] != index {
            continue;
        }
        // The view with the most descriptors stands for all, and an image rather than its sampler.
        let rank = |&view: &usize| match (&variables[view].contents, variables[view].role) {
            (Contents::Sampler(_), _) => 0,
            (_, Role::Descriptor { count, .. }) => count,
            _ => 1,
        };
        let chosen = views.iter().copied().rev().max_by_key(rank).unwrap_or(index);
        share(variables, chosen);
        let position = variables[chosen].supply(inputs)?;
        views.into_iter().for_each(|view| positions[view] = position);
    }
    Ok(positions)
}
