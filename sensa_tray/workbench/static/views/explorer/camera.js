// A camera without perspective, so that a sphere stays a circle and a drag stays under the pointer.

export const ANGLES = { orbit: [-122, 22], side: [-90, 0], top: [-90, 90], front: [180, 0] };

export const along = (point, direction, amount) => point.map((value, axis) => value + direction[axis] * amount);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** `extent` metres fit between the middle and the nearest edge. Axes: +X right, +Y up, +Z forward. */
export function camera([yaw, pitch], centre, extent, width, height) {
  const [sinYaw, cosYaw, sinPitch, cosPitch] = [yaw, pitch]
    .flatMap((degrees) => [Math.sin, Math.cos].map((f) => Number(f((degrees * Math.PI) / 180).toFixed(12))));
  const right = [cosYaw, 0, -sinYaw];
  const up = [sinYaw * sinPitch, cosPitch, cosYaw * sinPitch];
  const away = [sinYaw * cosPitch, -sinPitch, cosYaw * cosPitch];
  const scale = Math.min(width, height) / 2 / extent;
  const project = (point) => {
    const offset = along(point, centre, -1);
    return { x: width / 2 + dot(offset, right) * scale, y: height / 2 - dot(offset, up) * scale, depth: dot(offset, away) };
  };
  /** The point under a pixel that is as far away as `like`. */
  const unproject = (x, y, like) =>
    along(along(along(centre, right, (x - width / 2) / scale), up, (height / 2 - y) / scale), away, project(like).depth);
  return { right, up, away, scale, width, height, project, unproject };
}
