//! Units, and how they convert.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::word_at;
use crate::checks::evidence::fold;
use crate::text::words::is_ideograph;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Dimension {
    Mass,
    /// A dose for each kilogram of the patient.
    MassByWeight,
    /// International units.
    Activity,
    Volume,
    Length,
    Time,
    Share,
    Pressure,
    Amount,
    Energy,
    Celsius,
    Fahrenheit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub dimension: Dimension,
    /// In the dimension's base unit.
    pub size: f64,
    /// How far off a conversion into this unit may be: a month is 4 weeks, or 30 days.
    pub slack: f64,
}

const DAY: f64 = 86_400.0;
const EXACT: f64 = 0.0;

/// Names are folded, and a plural's `s` is left off.
const UNITS: &[(Dimension, f64, f64, &str)] = {
    use Dimension::*;
    &[
        (Mass, 1e-9, EXACT, "ng nanogram"),
        (Mass, 1e-6, EXACT, "mcg ug μg microgram microgramme microgramo mikrogramm 微克"),
        (Mass, 1e-3, EXACT, "mg milligram milligramme miligramo milligramm 毫克"),
        (Mass, 1.0, EXACT, "g gram gramme gramo gramm 克"),
        (Mass, 1e3, EXACT, "kg kilo kilogram kilogramme kilogramo kilogramm 千克 公斤"),
        (Mass, 500.0, EXACT, "斤"),
        (Mass, 453.592, 0.02, "lb pound 磅"),
        (Mass, 28.3495, 0.02, "oz ounce 盎司"),
        (Volume, 1e-3, EXACT, "ml cc millilitre milliliter mililitro 毫升"),
        (Volume, 1e-2, EXACT, "cl centilitre"),
        (Volume, 1e-1, EXACT, "dl decilitre deciliter"),
        (Volume, 1.0, EXACT, "l litre liter litro 升"),
        (Volume, 5e-3, 0.02, "tsp teaspoon 茶匙"),
        (Volume, 15e-3, 0.02, "tbsp tablespoon 汤匙"),
        (Length, 1e-3, EXACT, "mm millimetre millimeter 毫米"),
        (Length, 1e-2, EXACT, "cm centimetre centimeter centimetro 厘米"),
        (Length, 1.0, EXACT, "metre meter metro 米"),
        (Length, 1e3, EXACT, "km kilometre kilometer kilometro 公里 千米"),
        (Length, 0.0254, 0.02, "inch inche pouce 英寸"),
        (Length, 0.3048, 0.02, "ft foot feet 英尺"),
        (Length, 1609.344, 0.02, "mile 英里"),
        (Time, 1.0, EXACT, "sec second seconde segundo sekunde sekunden 秒"),
        (Time, 60.0, EXACT, "min minute minuto minuten 分钟"),
        (Time, 3600.0, EXACT, "h hr hour hourly heure hora stunde stunden 小时 个小时"),
        (Time, DAY, EXACT, "day jour dia tag tage tagen 天"),
        (Time, 7.0 * DAY, EXACT, "wk week semaine semana woche wochen 周 星期 个星期"),
        (Time, 14.0 * DAY, EXACT, "fortnight"),
        (Time, 30.4375 * DAY, 0.085, "month mois mes meses monat monate monaten 个月"),
        (Time, 365.25 * DAY, 0.005, "yr year yo ans annee ano jahr jahre jahren 年 岁 周岁"),
        (Time, 3652.5 * DAY, EXACT, "decade decennie"),
        (Share, 0.01, EXACT, "% ％ percent pourcent prozent"),
        (Pressure, 133.322, 0.01, "mmhg 毫米汞柱"),
        (Pressure, 1e3, EXACT, "kpa"),
        (Amount, 1e-6, EXACT, "umol μmol micromole"),
        (Amount, 1e-3, EXACT, "mmol millimole meq 毫摩尔"),
        (Activity, 1.0, EXACT, "iu ui unit unite 单位 国际单位"),
        (Energy, 4184.0, 0.01, "kcal calorie kilocalorie 千卡"),
        (Energy, 1e3, EXACT, "kj kilojoule"),
        (Celsius, 1.0, EXACT, "°c ℃ celsius 摄氏度"),
        (Fahrenheit, 1.0, EXACT, "°f ℉ fahrenheit 华氏度"),
    ]
};

static BY_NAME: LazyLock<HashMap<&str, Unit>> = LazyLock::new(|| {
    let named = |&(dimension, size, slack, names): &(_, _, _, &'static str)| {
        names.split(' ').map(move |name| (name, Unit { dimension, size, slack }))
    };
    UNITS.iter().flat_map(named).collect()
});

/// Names of several words, and the name that each stands for.
const PHRASES: [(&str, &str); 14] = [
    ("international units", "iu"),
    ("unités internationales", "iu"),
    ("per cent", "%"),
    ("pour cent", "%"),
    ("por ciento", "%"),
    ("mm hg", "mmhg"),
    ("millimetres of mercury", "mmhg"),
    ("millimeters of mercury", "mmhg"),
    ("degrees celsius", "°c"),
    ("degrees fahrenheit", "°f"),
    ("°c", "°c"),
    ("°f", "°f"),
    ("° c", "°c"),
    ("° f", "°f"),
];

impl Unit {
    pub const PERCENT: Self = Self { dimension: Dimension::Share, size: 0.01, slack: EXACT };

    /// The unit that follows a number, and the bytes up to its end.
    pub fn after_number(text: &str) -> Option<(Self, usize)> {
        let rest = text.strip_prefix([' ', '-', '\u{A0}', '\u{202F}', '\u{2011}']).unwrap_or(text);
        let (unit, length) = Self::at(rest)?;
        Some((unit, text.len() - rest.len() + length))
    }

    /// `38C`, where only the value tells a temperature from a name.
    pub fn of_body_temperature(value: f64, text: &str) -> Option<(Self, usize)> {
        let name = match word_at(text) {
            "C" if (30.0..45.0).contains(&value) => "°c",
            "F" if (90.0..110.0).contains(&value) => "°f",
            _ => return None,
        };
        Some((*BY_NAME.get(name)?, 1))
    }

    /// `15 mg/kg` is not `15 mg`. The texts are those on either side of a number and its unit.
    pub fn in_context(self, before: &str, after: &str) -> Self {
        const BY_WEIGHT: [&str; 12] = [
            "/kg",
            "/ kg",
            "per kg",
            "per kilo",
            "par kg",
            "par kilo",
            "each k",
            "every k",
            "每公斤",
            "每千克",
            "/公斤",
            "/千克",
        ];
        if self.dimension != Dimension::Mass || self.size > 1.0 {
            return self;
        }
        let ends_clause = |c: char| c.is_ascii_digit() || ".,;\n，。；".contains(c);
        let clause_after = after[..after.floor_char_boundary(40)].split(ends_clause).next().unwrap_or("");
        let clause_before = before[before.ceil_char_boundary(before.len().saturating_sub(40))..]
            .rsplit(ends_clause)
            .next()
            .unwrap_or("");
        let is_said =
            |words: &&str| clause_after.contains(words) || (words.starts_with('每') && clause_before.contains(words));
        if BY_WEIGHT.iter().any(is_said) { Self { dimension: Dimension::MassByWeight, ..self } } else { self }
    }

    fn at(text: &str) -> Option<(Self, usize)> {
        let named = |name: &str, length| Some((*BY_NAME.get(name)?, length));
        let starts = |phrase: &str| {
            text.get(..phrase.len()).is_some_and(|start| start.eq_ignore_ascii_case(phrase))
                && word_at(&text[phrase.len()..]).is_empty()
        };
        if let Some((phrase, name)) = PHRASES.iter().find(|(phrase, _)| starts(phrase)) {
            return named(name, phrase.len());
        }
        let word = word_at(text);
        if word.is_empty() {
            let most = if text.starts_with(is_ideograph) { 4 } else { 1 };
            let ends = text.char_indices().take(most).map(|(at, c)| at + c.len_utf8());
            return ends.filter_map(|end| named(&text[..end], end)).last();
        }
        // `5G` is a network, and the French `l'` an article.
        if word == "G" || (word.len() == 1 && text[1..].starts_with(['\'', '’'])) {
            return None;
        }
        let mut name = String::new();
        fold(word, &mut name);
        named(&name, word.len()).or_else(|| named(name.strip_suffix('s').filter(|bare| bare.len() > 1)?, word.len()))
    }
}
