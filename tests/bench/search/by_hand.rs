//! The sweep in plain Rust.

use crate::Sums;
use std::hint::black_box;

/// Space, mass, body and cost.
const CHASSIS: [[f64; 4]; 5] = [
    [800.0, 400.0, 1.0, 8000.0],
    [1400.0, 700.0, 1.0, 12000.0],
    [2000.0, 1000.0, 2.0, 18000.0],
    [2800.0, 1400.0, 3.0, 22000.0],
    [3800.0, 1900.0, 4.0, 35000.0],
];
/// Divisor, economy, signature, fuel mass, fuel units and cost.
const ENGINES: [[f64; 6]; 4] = [
    [1.0, 28000.0, 2.0, 0.8, 1.0, 25.0],
    [1.2, 42000.0, 2.0, 0.8, 1.0, 35.0],
    [1.7, 2000.0, 5.0, 1.0, 20.0, 50.0],
    [1.4, 1000.0, 5.0, 1.0, 20.0, 75.0],
];
/// Mass, road, off-road and cost.
const SUSPENSIONS: [[f64; 4]; 8] = [
    [0.0, 0.0, 0.0, 0.0],
    [0.05, -1.0, 0.0, 0.1],
    [0.1, -2.0, 0.0, 0.2],
    [0.2, 0.0, -3.0, 0.3],
    [0.3, 1.0, -4.0, 0.6],
    [0.4, 2.0, -5.0, 0.9],
    [0.25, 0.0, -3.0, 0.45],
    [0.4, -1.0, -4.0, 0.9],
];

/// Every design is worked out in full: the limit for one evaluation.
pub fn with_black_box() -> Sums {
    sweep::<true>()
}

/// The compiler may hoist and skip whatever it can: the limit for a sweep.
pub fn hoisted() -> Sums {
    sweep::<false>()
}

#[inline(always)]
fn hide<const HIDES: bool, T>(value: T) -> T {
    if HIDES { black_box(value) } else { value }
}

#[inline(never)]
fn sweep<const HIDES: bool>() -> Sums {
    let mut sums = [0.0; 4];
    for chassis in 0..black_box(CHASSIS.len()) {
        for engine in 0..ENGINES.len() {
            for size in (150..601).step_by(50) {
                for turbo in 0..6 {
                    for fuel in [20, 50, 80] {
                        for suspension in 0..SUSPENSIONS.len() {
                            for armor in (0..13).step_by(2) {
                                for aural in 0..5 {
                                    let rows = [chassis, engine, suspension].map(hide::<HIDES, _>);
                                    let numbers =
                                        [size, turbo, fuel, armor, aural].map(hide::<HIDES, _>);
                                    let (is_legal, [cost, cruise, ratings]) = design(rows, numbers);
                                    let [cost, cruise, ratings] =
                                        [cost, cruise, ratings].map(hide::<HIDES, _>);
                                    if is_legal {
                                        sums = [
                                            sums[0] + 1.0,
                                            sums[1] + cost,
                                            sums[2] + cruise,
                                            sums[3] + ratings,
                                        ];
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
    sums
}

#[inline(always)]
fn design([chassis, engine, suspension]: [usize; 3], numbers: [u32; 5]) -> (bool, [f64; 3]) {
    let [bvu, chassis_mass, chassis_body, chassis_cost] = CHASSIS[chassis];
    let [
        divisor,
        economy,
        engine_signature,
        fuel_mass,
        fuel_units,
        engine_cost,
    ] = ENGINES[engine];
    let [suspension_mass, road, offroad, suspension_cost] = SUSPENSIONS[suspension];
    // Whole division, since `floor` is a slow call on a processor with no instruction for it.
    let (noise, armor_penalty) = (f64::from(numbers[1] / 2), f64::from(numbers[3] / 5));
    let [size, turbo, fuel, armor, aural] = numbers.map(f64::from);

    let boost = 1.0 + 0.1 * turbo;
    let mass = chassis_mass
        + size * (1.0 + 0.2 * turbo)
        + fuel * fuel_mass
        + chassis_mass * suspension_mass
        + chassis_mass * 0.1 * armor;
    let range = economy / mass * fuel * fuel_units;
    let cruise = size * size / divisor * boost / mass;
    let armor_cost = 2500.0 * armor.min(chassis_body) + 5000.0 * (armor - chassis_body).max(0.0);
    let masking_cost = 2500.0 * (chassis_body + armor) * aural;
    let cost = chassis_cost
        + size * engine_cost * boost
        + fuel
        + chassis_cost * suspension_cost
        + armor_cost
        + masking_cost;
    let ratings = (3.0 + road + armor_penalty)
        + (6.0 + offroad + armor_penalty)
        + (engine_signature - noise + aural);
    (
        bvu - 2.0 * (size + fuel) >= 400.0 && 3.0 * cruise >= 101.0 && range >= 251.0,
        [cost, cruise, ratings],
    )
}
