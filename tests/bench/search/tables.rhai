// The chassis, the engines and the suspensions.
[
  [
    #{ bvu: 800.0, mass: 400.0, body: 1.0, cost: 8000.0 },
    #{ bvu: 1400.0, mass: 700.0, body: 1.0, cost: 12000.0 },
    #{ bvu: 2000.0, mass: 1000.0, body: 2.0, cost: 18000.0 },
    #{ bvu: 2800.0, mass: 1400.0, body: 3.0, cost: 22000.0 },
    #{ bvu: 3800.0, mass: 1900.0, body: 4.0, cost: 35000.0 },
  ],
  [
    #{ divisor: 1.0, economy: 28000.0, signature: 2.0, fuel_mass: 0.8, fuel_units: 1.0, cost: 25.0 },
    #{ divisor: 1.2, economy: 42000.0, signature: 2.0, fuel_mass: 0.8, fuel_units: 1.0, cost: 35.0 },
    #{ divisor: 1.7, economy: 2000.0, signature: 5.0, fuel_mass: 1.0, fuel_units: 20.0, cost: 50.0 },
    #{ divisor: 1.4, economy: 1000.0, signature: 5.0, fuel_mass: 1.0, fuel_units: 20.0, cost: 75.0 },
  ],
  [
    #{ mass: 0.0, road: 0.0, offroad: 0.0, cost: 0.0 },
    #{ mass: 0.05, road: -1.0, offroad: 0.0, cost: 0.1 },
    #{ mass: 0.1, road: -2.0, offroad: 0.0, cost: 0.2 },
    #{ mass: 0.2, road: 0.0, offroad: -3.0, cost: 0.3 },
    #{ mass: 0.3, road: 1.0, offroad: -4.0, cost: 0.6 },
    #{ mass: 0.4, road: 2.0, offroad: -5.0, cost: 0.9 },
    #{ mass: 0.25, road: 0.0, offroad: -3.0, cost: 0.45 },
    #{ mass: 0.4, road: -1.0, offroad: -4.0, cost: 0.9 },
  ],
]
