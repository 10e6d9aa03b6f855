//! Chinese numerals.

pub fn digit(c: char) -> Option<f64> {
    match c {
        '〇' => Some(0.0),
        '两' | '兩' => Some(2.0),
        _ => "零一二三四五六七八九".chars().position(|digit| digit == c).map(|value| value as f64),
    }
}

pub fn scale(c: char) -> Option<f64> {
    match c {
        '十' => Some(10.0),
        '百' => Some(100.0),
        '千' => Some(1e3),
        '万' | '萬' => Some(1e4),
        '亿' | '億' => Some(1e8),
        _ => None,
    }
}

/// Whether the text starts with a word that only looks like a numeral: a kilogram, a kilometre, a percentage.
pub fn starts_with_unit(text: &str) -> bool {
    ["千克", "千米", "千卡", "百分"].iter().any(|unit| text.starts_with(unit))
}

/// The number that starts the text, and its length in bytes.
pub fn number(text: &str) -> Option<(f64, usize)> {
    let digits = |text: &str| text.chars().map_while(digit).take(12).collect::<Vec<_>>();
    let as_decimal = |digits: &[f64]| digits.iter().fold(0.0, |value, digit| value * 10.0 + digit);
    // Every numeral takes three bytes.
    let bytes = |digits: &[f64]| digits.len() * 3;
    if !text.starts_with(|c| c == '十' || digit(c).is_some()) {
        return None;
    }
    // A year is read digit by digit, while 三四 is "three or four".
    if let year @ [_, _, _, ..] = &digits(text)[..] {
        return Some((as_decimal(year), bytes(year)));
    }
    let (mut total, mut group, mut pending, mut last_scale, mut end) = (0.0, 0.0, None, 10.0, 0);
    for (at, c) in text.char_indices() {
        match (digit(c), scale(c)) {
            (Some(0.0), _) if pending.is_none() => last_scale = 10.0,
            (Some(value), _) if pending.is_none() => pending = Some(value),
            (_, Some(scale)) if !starts_with_unit(&text[at..]) => {
                if scale < 1e4 {
                    group += pending.take().unwrap_or(1.0) * scale;
                } else {
                    let below = group + pending.take().unwrap_or(0.0);
                    total = if total < scale { (total + below) * scale } else { total + below * scale };
                    group = 0.0;
                }
                last_scale = scale;
            }
            _ => break,
        }
        end = at + c.len_utf8();
    }
    // 一百五 is 150, and 一百零五 is 105.
    let whole = total + group + pending.unwrap_or(0.0) * last_scale / 10.0;
    match text[end..].strip_prefix('点').map(digits).filter(|decimals| !decimals.is_empty()) {
        Some(decimals) => {
            Some((whole + as_decimal(&decimals) / 10f64.powi(decimals.len() as i32), end + 3 + bytes(&decimals)))
        }
        None => Some((whole, end)),
    }
}
