-- The sweep for LuaJIT. Each line of input runs it once.
local floor, min, max = math.floor, math.min, math.max

local chassis_table = {
  { bvu = 800, mass = 400, body = 1, cost = 8000 },
  { bvu = 1400, mass = 700, body = 1, cost = 12000 },
  { bvu = 2000, mass = 1000, body = 2, cost = 18000 },
  { bvu = 2800, mass = 1400, body = 3, cost = 22000 },
  { bvu = 3800, mass = 1900, body = 4, cost = 35000 },
}
local engine_table = {
  { divisor = 1, economy = 28000, signature = 2, fuel_mass = 0.8, fuel_units = 1, cost = 25 },
  { divisor = 1.2, economy = 42000, signature = 2, fuel_mass = 0.8, fuel_units = 1, cost = 35 },
  { divisor = 1.7, economy = 2000, signature = 5, fuel_mass = 1, fuel_units = 20, cost = 50 },
  { divisor = 1.4, economy = 1000, signature = 5, fuel_mass = 1, fuel_units = 20, cost = 75 },
}
local suspension_table = {
  { mass = 0, road = 0, offroad = 0, cost = 0 },
  { mass = 0.05, road = -1, offroad = 0, cost = 0.1 },
  { mass = 0.1, road = -2, offroad = 0, cost = 0.2 },
  { mass = 0.2, road = 0, offroad = -3, cost = 0.3 },
  { mass = 0.3, road = 1, offroad = -4, cost = 0.6 },
  { mass = 0.4, road = 2, offroad = -5, cost = 0.9 },
  { mass = 0.25, road = 0, offroad = -3, cost = 0.45 },
  { mass = 0.4, road = -1, offroad = -4, cost = 0.9 },
}

local function design(chassis, engine, size, turbo, fuel, suspension, armor, aural)
  local boost = 1 + 0.1 * turbo
  local engine_mass = size * (1 + 0.2 * turbo)
  local fuel_mass = fuel * engine.fuel_mass
  local suspension_mass = chassis.mass * suspension.mass
  local armor_mass = chassis.mass * 0.1 * armor
  local mass = chassis.mass + engine_mass + fuel_mass + suspension_mass + armor_mass
  local power = size * size / engine.divisor * boost
  local efficiency = engine.economy / mass
  local range = efficiency * fuel * engine.fuel_units
  local cruise = power / mass
  local max_speed = 3 * cruise
  local armor_penalty = floor(armor / 5)
  local handling_road = 3 + suspension.road + armor_penalty
  local handling_offroad = 6 + suspension.offroad + armor_penalty
  local body = chassis.body + armor
  local signature = engine.signature - floor(turbo / 2) + aural
  local free_space = chassis.bvu - 2 * (size + fuel)
  local engine_cost = size * engine.cost * boost
  local armor_cost = 2500 * min(armor, chassis.body) + 5000 * max(armor - chassis.body, 0)
  local masking_cost = 2500 * body * aural
  local cost = chassis.cost + engine_cost + fuel + chassis.cost * suspension.cost + armor_cost + masking_cost
  local ratings = handling_road + handling_offroad + signature
  -- One margin in place of three tests leaves one branch, which makes it several times faster.
  return min(free_space - 400, max_speed - 101, range - 251), cost, cruise, ratings
end

-- The inner inputs are listed once, since LuaJIT compiles one long loop far better than many short ones.
local suspensions, armors, aurals = {}, {}, {}
for _, suspension in ipairs(suspension_table) do
  for armor = 0, 12, 2 do
    for aural = 0, 4 do
      local at = #aurals + 1
      suspensions[at], armors[at], aurals[at] = suspension, armor, aural
    end
  end
end

local function sweep()
  local legal, costs, cruises, all_ratings = 0, 0, 0, 0
  for _, chassis in ipairs(chassis_table) do
    for _, engine in ipairs(engine_table) do
      for size = 150, 600, 50 do
        for turbo = 0, 5 do
          for fuel = 20, 80, 30 do
            for at = 1, #aurals do
              local margin, cost, cruise, ratings =
                design(chassis, engine, size, turbo, fuel, suspensions[at], armors[at], aurals[at])
              if margin >= 0 then
                legal, costs, cruises, all_ratings = legal + 1, costs + cost, cruises + cruise, all_ratings + ratings
              end
            end
          end
        end
      end
    end
  end
  return legal, costs, cruises, all_ratings
end

for _ in io.lines() do
  print(string.format("%.0f %.6f %.6f %.0f", sweep()))
  io.flush()
end
