// One design. Every number is a float, which keeps Rhai on its quick path.
let boost = 1.0 + 0.1 * turbo;
let engine_mass = size * (1.0 + 0.2 * turbo);
let fuel_mass = fuel * engine.fuel_mass;
let suspension_mass = chassis.mass * suspension.mass;
let armor_mass = chassis.mass * 0.1 * armor;
let mass = chassis.mass + engine_mass + fuel_mass + suspension_mass + armor_mass;
let power = size * size / engine.divisor * boost;
let efficiency = engine.economy / mass;
let range = efficiency * fuel * engine.fuel_units;
let cruise = power / mass;
let max_speed = 3.0 * cruise;
let armor_penalty = floor(armor / 5.0);
let handling_road = 3.0 + suspension.road + armor_penalty;
let handling_offroad = 6.0 + suspension.offroad + armor_penalty;
let body = chassis.body + armor;
let signature = engine.signature - floor(turbo / 2.0) + aural;
let free_space = chassis.bvu - 2.0 * (size + fuel);
let engine_cost = size * engine.cost * boost;
let armor_cost = 2500.0 * min(armor, chassis.body) + 5000.0 * max(armor - chassis.body, 0.0);
let masking_cost = 2500.0 * body * aural;
let cost = chassis.cost + engine_cost + fuel + chassis.cost * suspension.cost + armor_cost + masking_cost;
let ratings = handling_road + handling_offroad + signature;

free_space >= 400.0 && max_speed >= 101.0 && range >= 251.0
