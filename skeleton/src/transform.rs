//! A rigid placement.

use std::ops::Mul;

use glam::{DMat4, DQuat, DVec3};

/// A rotation and then a translation. `a * b` applies `b` first, so a parent times its child's local transform
/// is the child's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transform {
    /// In metres.
    pub translation: DVec3,
    /// Of unit length.
    pub rotation: DQuat,
}

impl Transform {
    /// Moves nothing.
    pub const IDENTITY: Self = Self::at(DVec3::ZERO);

    /// A translation alone.
    pub const fn at(translation: DVec3) -> Self {
        Self { translation, rotation: DQuat::IDENTITY }
    }

    /// The place on the floor under a point, turned by `heading` radians about Z.
    pub fn on_floor(point: DVec3, heading: f64) -> Self {
        Self { translation: point.with_z(0.0), rotation: DQuat::from_rotation_z(heading) }
    }

    /// Its image in a mirror that stands at X = 0.
    #[must_use]
    pub fn mirrored(self) -> Self {
        let DQuat { x, y, z, w } = self.rotation;
        Self {
            translation: self.translation.with_x(-self.translation.x),
            rotation: DQuat::from_xyzw(x, -y, -z, w),
        }
    }

    /// The placement that a matrix gives, without its scale.
    pub fn from_matrix(matrix: DMat4) -> Self {
        let (_, rotation, translation) = matrix.to_scale_rotation_translation();
        Self { translation, rotation: rotation.normalize() }
    }

    /// The same placement, for column vectors.
    pub fn to_matrix(self) -> DMat4 {
        DMat4::from_rotation_translation(self.rotation, self.translation)
    }

    /// What undoes it.
    #[must_use]
    #[inline]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { translation: -(rotation * self.translation), rotation }
    }

    /// Where a point of its own space is in the outer space.
    #[inline]
    pub fn point(self, point: DVec3) -> DVec3 {
        self.translation + self.rotation * point
    }
}

impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self { translation: self.point(inner.translation), rotation: self.rotation * inner.rotation }
    }
}
