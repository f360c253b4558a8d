//! Where an invocation is in its dispatch.

use rspirv::spirv::BuiltIn;

use super::SUBGROUP_SIZE;

#[derive(Clone, Copy)]
pub struct Place {
    /// Counted through all the workgroups.
    pub number: u32,
    pub size: [u32; 3],
    pub groups: [u32; 3],
}

pub fn is_provided(built_in: BuiltIn) -> bool {
    Place { number: 0, size: [1; 3], groups: [1; 3] }.value(built_in).is_some()
}

fn coordinates(index: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [index % width, index / width % height, index / width / height]
}

impl Place {
    pub fn volume(self) -> u32 {
        self.size.iter().product()
    }

    pub fn workgroup(self) -> [u32; 3] {
        coordinates(self.number / self.volume(), self.groups)
    }

    pub fn global(self) -> [u32; 3] {
        let (workgroup, local) = (self.workgroup(), coordinates(self.number % self.volume(), self.size));
        std::array::from_fn(|axis| workgroup[axis] * self.size[axis] + local[axis])
    }

    /// A scalar is the first lane.
    pub fn value(self, built_in: BuiltIn) -> Option<[u32; 3]> {
        let (local, lanes) = (self.number % self.volume(), SUBGROUP_SIZE as u32);
        let (own, scalar) = (1_u32 << (local % lanes), |value| [value, 0, 0]);
        let extent = std::array::from_fn(|axis| self.size[axis] * self.groups[axis]);
        Some(match built_in {
            BuiltIn::LocalInvocationId => coordinates(local, self.size),
            BuiltIn::LocalInvocationIndex => scalar(local),
            BuiltIn::GlobalInvocationId => self.global(),
            BuiltIn::GlobalLinearId => scalar((0..3).rfold(0, |high, axis| high * extent[axis] + self.global()[axis])),
            BuiltIn::WorkgroupId => self.workgroup(),
            BuiltIn::NumWorkgroups => self.groups,
            BuiltIn::WorkgroupSize | BuiltIn::EnqueuedWorkgroupSize => self.size,
            BuiltIn::GlobalSize => extent,
            BuiltIn::GlobalOffset | BuiltIn::DeviceIndex => [0; 3],
            BuiltIn::WorkDim => scalar(3),
            BuiltIn::SubgroupSize | BuiltIn::SubgroupMaxSize => scalar(lanes),
            BuiltIn::SubgroupId => scalar(local / lanes),
            BuiltIn::NumSubgroups | BuiltIn::NumEnqueuedSubgroups => scalar(self.volume().div_ceil(lanes)),
            BuiltIn::SubgroupLocalInvocationId => scalar(local % lanes),
            BuiltIn::SubgroupEqMask => scalar(own),
            BuiltIn::SubgroupLtMask => scalar(own - 1),
            BuiltIn::SubgroupLeMask => scalar(own | (own - 1)),
            BuiltIn::SubgroupGeMask => scalar(!(own - 1)),
            BuiltIn::SubgroupGtMask => scalar(!(own | (own - 1))),
            _ => return None,
        })
    }
}
