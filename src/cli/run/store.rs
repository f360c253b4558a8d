//! The variables of a run, which last from one dispatch to the next.
//!
//! Variables at one binding are views of one buffer or image, and always hold the same bytes.

use super::contents::{Contents, Data};
use super::variables::{Role, Variable};
use crate::device::Inputs;
use crate::index::{Table, define_id};
use crate::source::SourceProvider;

const DEFAULT_SIZE: [u32; 2] = [640, 360];

define_id! {
    pub struct VariableId;
}

#[derive(Default)]
pub struct Store {
    pub variables: Table<VariableId, Variable>,
}

impl Store {
    /// Adds the variables of one more entry point. One with the name and the role of an earlier one is that one.
    pub fn add(&mut self, variables: Vec<Variable>) -> Vec<VariableId> {
        let earlier = self.variables.len();
        let mut add = |variable: Variable| {
            let is_same =
                |&id: &VariableId| self.variables[id].name == variable.name && self.variables[id].role == variable.role;
            let Some(same) = self.variables.ids().take(earlier).find(is_same) else {
                return self.variables.push(variable);
            };
            self.variables[same].is_result |= variable.is_result;
            // A ray query has no hit groups, and a pipeline of a later step may.
            if let (Contents::Structure(kept), Contents::Structure(new)) =
                (&mut self.variables[same].contents, variable.contents)
                && kept.hits.kinds.is_empty()
            {
                kept.hits = new.hits;
            }
            same
        };
        variables.into_iter().map(&mut add).collect()
    }

    /// An input and a render target may have one name, and `prefers_target` says which is then meant.
    pub fn find(&self, name: &str, prefers_target: bool) -> Result<VariableId, String> {
        let candidates = || self.variables.iter().filter(|(_, variable)| prefers_target || !variable.is_target());
        let rank = |variable: &Variable| {
            (variable.name != name, !variable.is_result, !matches!(variable.role, Role::Colour(_)))
        };
        let found =
            candidates().filter(|(_, variable)| variable.has_name(name)).min_by_key(|(_, variable)| rank(variable));
        found.map(|(id, _)| id).ok_or_else(|| {
            let names: Vec<String> = candidates().map(|(_, variable)| format!("'{}'", variable.name)).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            format!("the module has no variable '{name}'; it has {known}")
        })
    }

    /// The variables that a name sets: one, or all that have it in common.
    fn find_all(&self, name: &str) -> Result<Vec<VariableId>, String> {
        let found = self.find(name, false)?;
        let is_meant =
            |&id: &VariableId| id == found || self.variables[id].common_names.iter().any(|common| common == name);
        Ok(self.variables.ids().filter(is_meant).collect())
    }

    /// The variables that `NAME` or `NAME.FIELD` starts with, and the fields.
    fn find_with_fields<'t>(&self, target: &'t str) -> Result<(Vec<VariableId>, Vec<&'t str>), String> {
        self.find_all(target).map(|ids| (ids, Vec::new())).or_else(|unknown| {
            let parts: Vec<_> = target.split('.').collect();
            let has_field = |variable: &Variable| matches!(&variable.contents, Contents::Data(data) if data.layout.part(&parts[..1]).is_ok());
            match self.variables.iter().find(|(_, variable)| variable.is_anonymous && has_field(variable)) {
                Some((_, variable)) if let Some(common) = variable.common_names.first() => Ok((self.find_all(common)?, parts)),
                Some((id, _)) => Ok((vec![id], parts)),
                None if parts.len() == 1 => Err(unknown),
                None => Ok((self.find_all(parts[0])?, parts[1..].to_vec())),
            }
        })
    }

    /// Applies `--set` to the images alone, or to all else.
    fn assign_some(
        &mut self,
        assignments: &[(&str, &str)],
        to_images: bool,
        files: &dyn SourceProvider,
    ) -> Result<(), String> {
        for &(target, text) in assignments {
            let (ids, fields) = self.find_with_fields(target)?;
            for id in ids {
                let variable = &mut self.variables[id];
                if matches!(variable.contents, Contents::Image(_)) == to_images {
                    variable.is_given = true;
                    let outcome = variable.contents.set(&fields, text, files);
                    outcome.map_err(|problem| format!("cannot set '{target}': {problem}"))?;
                    self.share(id);
                }
            }
        }
        Ok(())
    }

    pub fn assign(&mut self, assignments: &[(&str, &str)], files: &dyn SourceProvider) -> Result<(), String> {
        [true, false].into_iter().try_for_each(|to_images| self.assign_some(assignments, to_images, files))
    }

    /// Gives the first values, and returns the size of the picture, which by default is that of the first image.
    pub fn initialise(
        &mut self,
        assignments: &[(&str, &str)],
        size: Option<[u32; 2]>,
        files: &dyn SourceProvider,
    ) -> Result<[u32; 2], String> {
        self.assign_some(assignments, true, files)?;
        let given = self.variables.as_slice().iter().find_map(Variable::picture_size);
        let size = size.or(given).unwrap_or(DEFAULT_SIZE);
        for id in self.variables.ids() {
            if self.variables[id].set_size(size) {
                self.share(id);
            }
        }
        self.assign_some(assignments, false, files).map(|()| size)
    }

    /// The variables that are views of the same thing as this one, itself included.
    fn views_of(&self, id: VariableId) -> Vec<VariableId> {
        let binding = |id: VariableId| match self.variables[id].role {
            Role::Descriptor { set, binding, element, .. } => Some((set, binding, element)),
            _ => None,
        };
        self.variables
            .ids()
            .filter(|&other| other == id || (binding(id).is_some() && binding(other) == binding(id)))
            .collect()
    }

    /// Whether a shader can write a variable through any of its views.
    pub fn may_change(&self, id: VariableId) -> bool {
        self.views_of(id).into_iter().any(|view| self.variables[view].is_result)
    }

    /// Gives the contents of a variable to its other views. A buffer grows to the size that each of them needs.
    fn share(&mut self, source: VariableId) {
        let views = self.views_of(source);
        let (mut shared_bytes, shared_image) = match &self.variables[source].contents {
            Contents::Data(data) if views.len() > 1 => (Some(data.bytes.clone()), None),
            Contents::Image(texture) if views.len() > 1 => (None, texture.image.clone()),
            structure @ Contents::Structure(_) => {
                let structure = structure.clone();
                return views.into_iter().for_each(|view| self.variables[view].contents = structure.clone());
            }
            _ => return,
        };
        for &view in &views {
            if let (Contents::Data(data), Some(bytes)) = (&self.variables[view].contents, &mut shared_bytes) {
                bytes.resize(bytes.len().max(data.layout.size()), 0);
            }
        }
        for view in views {
            match (&mut self.variables[view].contents, &shared_bytes) {
                (Contents::Data(Data { bytes, .. }), Some(shared)) => bytes.clone_from(shared),
                (Contents::Image(texture), None) => texture.image.clone_from(&shared_image),
                _ => {}
            }
        }
    }

    /// Gives a kernel the length of each buffer, unless `--set` has.
    fn count_items(&mut self, parameters: &[VariableId]) {
        for &[buffer, length] in parameters.array_windows() {
            let count = self.variables[buffer].item_count();
            if let Variable { role: Role::Length, is_given: false, contents: Contents::Data(data), .. } =
                &mut self.variables[length]
            {
                data.bytes = count.to_le_bytes().into();
            }
        }
    }

    /// Adds some variables to the inputs, each binding once. Returns those that are resources, with their positions.
    pub fn supply(&mut self, used: &[VariableId], inputs: &mut Inputs) -> Result<Vec<(VariableId, usize)>, String> {
        self.count_items(used);
        let mut positions = Vec::new();
        for &id in used {
            let views: Vec<_> = self.views_of(id).into_iter().filter(|view| used.contains(view)).collect();
            if views[0] != id {
                continue;
            }
            // The view with the most descriptors stands for all, and an image rather than its sampler.
            let rank = |&view: &VariableId| match (&self.variables[view].contents, self.variables[view].role) {
                (Contents::Sampler(_), _) => 0,
                (_, Role::Descriptor { count, .. }) => count,
                _ => 1,
            };
            let chosen = views.into_iter().rev().max_by_key(rank).unwrap_or(id);
            self.share(chosen);
            positions.extend(self.variables[chosen].supply(inputs)?.map(|position| (chosen, position)));
        }
        Ok(positions)
    }

    /// Takes the results of a run, whose inputs were supplied at these positions.
    pub fn receive(&mut self, positions: &[(VariableId, usize)], inputs: &Inputs) {
        for &(id, position) in positions {
            self.variables[id].receive(inputs.bytes(position));
            self.share(id);
        }
    }
}
