//! Makes rulesets in which the game is to choose what to fit, and solves them without Wainwright.

pub struct Knapsack {
    /// The mass, the power and the value of each kind.
    kinds: Vec<[usize; 3]>,
    limits: [usize; 2],
    pub most: usize,
}

/// How the figures of a kind go together, which is what makes a knapsack hard or easy.
#[derive(Clone, Copy, Debug)]
pub enum Figures {
    Unrelated,
    /// The value follows the mass and the power, so that many kinds are nearly as good.
    Priced,
    /// The light kinds need the most power, so that only a mixture fills both limits.
    Opposed,
}

impl Knapsack {
    pub fn new(
        seed: u64,
        figures: Figures,
        kinds: usize,
        most: usize,
        limits: [usize; 2],
    ) -> Knapsack {
        let mut state = seed;
        let mut below = |count: usize| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % count
        };
        let kind = |_| {
            let (mass, power) = (3 + below(48), 3 + below(48));
            match figures {
                Figures::Unrelated => [mass, power, 10 + below(990)],
                Figures::Priced => [mass, power, 10 * mass + 7 * power + below(60)],
                Figures::Opposed => [
                    mass,
                    52 - mass + power / 4,
                    mass * mass / 5 + 200 + below(200),
                ],
            }
        };
        Knapsack {
            kinds: (0..kinds).map(kind).collect(),
            limits,
            most,
        }
    }

    pub fn rules(&self) -> String {
        let row = |(at, [mass, power, value]): (usize, &[usize; 3])| {
            format!("  | K{at} | {mass} | {power} | {value} |\n")
        };
        let rows: String = self.kinds.iter().enumerate().map(row).collect();
        let [mass, power] = self.limits;
        format!(
            "ruleset knapsack
table Kinds
  | name | mass | power | value |
{rows}
part Item {{ input kind: Kinds }}
input items: list of Item = []
value = sum(i.kind.value for i in items)
violation heavy when sum(i.kind.mass for i in items) > {mass}: \"Too heavy.\"
violation hungry when sum(i.kind.power for i in items) > {power}: \"Too hungry.\"
"
        )
    }

    /// Finds the greatest value by dynamic programming over both limits and the count of items.
    pub fn optimum(&self) -> usize {
        let [masses, powers] = self.limits.map(|limit| limit + 1);
        let mut best = vec![0_u32; masses * powers];
        for _ in 0..self.most {
            let fewer = best.clone();
            for &[mass, power, value] in self.kinds.iter().filter(|kind| kind[1] < powers) {
                for room in mass..masses {
                    let without = &fewer[(room - mass) * powers..][..powers - power];
                    for (own, rest) in best[room * powers + power..].iter_mut().zip(without) {
                        *own = (*own).max(rest + value as u32);
                    }
                }
            }
        }
        best[masses * powers - 1] as usize
    }
}
