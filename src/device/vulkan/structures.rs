//! Builds acceleration structures: one at the bottom level for each instance, and one over those.

use ash::khr::acceleration_structure::Device as Functions;
use ash::vk::{self, AccelerationStructureTypeKHR as Level, BuildAccelerationStructureFlagsKHR as Options};

use super::limits::at_most;
use super::session::Session;
use crate::device::{Instance, PrimitiveKind, Result, Shapes, Structure};

/// That of instances, which is more than triangles and boxes need.
const INPUT_ALIGNMENT: u64 = 16;
const POINT_BYTES: u64 = 12;

/// A geometry, and how many primitives it has.
type Counted = (vk::AccelerationStructureGeometryKHR<'static>, u32);

impl Session<'_> {
    /// Records the builds. The device must have `accelerationStructure`.
    pub fn structure(&mut self, structure: &Structure) -> Result<vk::AccelerationStructureKHR> {
        self.check_structure_limits(structure)?;
        let mut records = Vec::new();
        for instance in &structure.instances {
            let address = self.bottom_level(instance)?;
            records.extend(instance_record(instance, address));
        }
        let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(self.build_input(&records)?);
        let geometry = vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(vk::GeometryTypeKHR::INSTANCES)
            .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
        self.build(Level::TOP_LEVEL, Options::empty(), &[(geometry, structure.instances.len() as u32)])
    }

    fn check_structure_limits(&self, structure: &Structure) -> Result<()> {
        let limits: vk::PhysicalDeviceAccelerationStructurePropertiesKHR = self.gpu.more_properties();
        let check = |what, count, limit: u64| at_most(what, count, limit.try_into().unwrap_or(u32::MAX));
        check("instances", structure.instances.len(), limits.max_instance_count)?;
        for Instance { kind, geometries, .. } in &structure.instances {
            let coordinates: usize = geometries.iter().map(|shapes| shapes.coordinates.len()).sum();
            check("geometries in an instance", geometries.len(), limits.max_geometry_count)?;
            check("primitives in an instance", coordinates / kind.coordinates(), limits.max_primitive_count)?;
        }
        Ok(())
    }

    fn bottom_level(&mut self, instance: &Instance) -> Result<vk::DeviceAddress> {
        let geometries = instance.geometries.iter().map(|shapes| self.geometry(instance.kind, shapes));
        let geometries = geometries.collect::<Result<Vec<_>>>()?;
        let fetches_positions = self.gpu.enabled.has_feature("rayTracingPositionFetch");
        let options = if fetches_positions { Options::ALLOW_DATA_ACCESS } else { Options::empty() };
        let handle = self.build(Level::BOTTOM_LEVEL, options, &geometries)?;
        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(handle);
        // SAFETY: the structure's buffer has memory, and is made for addresses.
        Ok(unsafe { self.structure_functions().get_acceleration_structure_device_address(&info) })
    }

    fn geometry(&mut self, kind: PrimitiveKind, shapes: &Shapes) -> Result<Counted> {
        let bytes: Vec<u8> = shapes.coordinates.iter().flat_map(|coordinate| coordinate.to_ne_bytes()).collect();
        let (data, count) = (self.build_input(&bytes)?, (shapes.coordinates.len() / kind.coordinates()) as u32);
        let (ty, contents) = match kind {
            PrimitiveKind::Triangles => {
                let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_format(vk::Format::R32G32B32_SFLOAT)
                    .vertex_data(data)
                    .vertex_stride(POINT_BYTES)
                    .max_vertex(count.saturating_mul(3).saturating_sub(1))
                    .index_type(vk::IndexType::NONE_KHR);
                (vk::GeometryTypeKHR::TRIANGLES, vk::AccelerationStructureGeometryDataKHR { triangles })
            }
            PrimitiveKind::Boxes => {
                let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(data).stride(2 * POINT_BYTES);
                (vk::GeometryTypeKHR::AABBS, vk::AccelerationStructureGeometryDataKHR { aabbs })
            }
        };
        // An any-hit shader then runs once for a primitive, so what it counts or prints is the same on every device.
        let mut flags = vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION;
        if shapes.is_opaque {
            flags |= vk::GeometryFlagsKHR::OPAQUE;
        }
        Ok((vk::AccelerationStructureGeometryKHR::default().geometry_type(ty).geometry(contents).flags(flags), count))
    }

    fn build_input(&mut self, bytes: &[u8]) -> Result<vk::DeviceOrHostAddressConstKHR> {
        let usage = vk::BufferUsageFlags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        Ok(vk::DeviceOrHostAddressConstKHR { device_address: self.addressed(bytes, usage, INPUT_ALIGNMENT)? })
    }

    /// Whatever is recorded afterwards sees the result.
    fn build(&mut self, level: Level, options: Options, counted: &[Counted]) -> Result<vk::AccelerationStructureKHR> {
        let functions = self.structure_functions();
        let (geometries, counts): (Vec<_>, Vec<_>) = counted.iter().copied().unzip();
        let info =
            vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).flags(options).geometries(&geometries);
        let (place, mut sizes) = (vk::AccelerationStructureBuildTypeKHR::DEVICE, Default::default());
        // SAFETY: each geometry has a count, which `check_structure_limits` bounded.
        unsafe { functions.get_acceleration_structure_build_sizes(place, &info, &counts, &mut sizes) };
        let handle = self.empty_structure(level, sizes.acceleration_structure_size)?;
        let info = info.dst_acceleration_structure(handle).scratch_data(self.scratch(sizes.build_scratch_size)?);
        let range = |&count: &u32| vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        let ranges: Vec<_> = counts.iter().map(range).collect();
        // SAFETY: the buffer is recording outside any render pass. The structure and the scratch memory have the sizes
        // that the device asked for, and the inputs hold the primitives that are counted, until the session ends.
        unsafe { functions.cmd_build_acceleration_structures(self.commands, &[info], &[&ranges]) };
        self.barrier(&[]);
        Ok(handle)
    }

    fn empty_structure(&mut self, level: Level, size: u64) -> Result<vk::AccelerationStructureKHR> {
        let buffer = self.private_buffer(size, vk::BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR)?;
        let info = vk::AccelerationStructureCreateInfoKHR::default().ty(level).buffer(buffer).size(size);
        let functions = self.structure_functions();
        // SAFETY: the buffer is made for this, and has this size.
        let handle = unsafe { functions.create_acceleration_structure(&info, None) }?;
        // SAFETY: the functions are of the device that created it, and `at_end` says when this runs.
        self.at_end(move |_| unsafe { functions.destroy_acceleration_structure(handle, None) });
        Ok(handle)
    }

    fn scratch(&mut self, size: u64) -> Result<vk::DeviceOrHostAddressKHR> {
        let properties: vk::PhysicalDeviceAccelerationStructurePropertiesKHR = self.gpu.more_properties();
        let alignment = u64::from(properties.min_acceleration_structure_scratch_offset_alignment).max(1);
        let buffer = self.private_buffer(size + alignment, vk::BufferUsageFlags::STORAGE_BUFFER)?;
        Ok(vk::DeviceOrHostAddressKHR { device_address: self.address_of(buffer).next_multiple_of(alignment) })
    }

    fn structure_functions(&self) -> Functions {
        Functions::new(&self.gpu.owner.instance, self.device())
    }
}

/// The bytes of a `VkAccelerationStructureInstanceKHR`, with no flags.
fn instance_record(instance: &Instance, address: vk::DeviceAddress) -> impl Iterator<Item = u8> {
    let numbers = [instance.custom_index | u32::from(instance.mask) << 24, instance.hit_group];
    let words = instance.transform.map(f32::to_bits).into_iter().chain(numbers);
    words.flat_map(u32::to_ne_bytes).chain(address.to_ne_bytes())
}
