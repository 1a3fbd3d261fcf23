//! An interface, its implementations and their callers.

use crate::support::Repo;

const SHAPES: &str = "\
/** Anything with an area. */
export interface Shape { area(): number }
export class Square implements Shape {
  constructor(private side: number) {}
  area(): number { return scale(this.side); }
}
export class Tile extends Square {}
export function scale(length: number): number { return length * length; }
";
const FLOOR: &str = "\
import { type Shape, Tile } from './shapes';
export function cover(shape: Shape) { return shape.area(); }
export function layFloor() { return cover(new Tile(2)); }
export function measure(thing) { return thing.area(); }
";

pub fn floor() -> Repo {
    Repo::with(&[("src/shapes.ts", SHAPES), ("src/floor.ts", FLOOR)])
}
