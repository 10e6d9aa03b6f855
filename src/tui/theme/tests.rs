use super::*;

#[test]
fn without_colour_a_highlight_still_shows() {
    for (name, _) in BUILT_IN {
        let theme = Theme::load(name, Colours::None).unwrap();
        assert_eq!(theme.label(0), Style::new().add_modifier(Modifier::REVERSED));
        assert_eq!(theme.base, Style::new());
        assert!(!theme.current_suggestion.add_modifier.contains(Modifier::REVERSED), "it would pass for a span");
    }
}

type Rgb = [f64; 3];

/// In linear light, as WCAG defines it. `None` for a colour that the terminal chooses.
fn linear(colour: Color) -> Option<Rgb> {
    let anstyle::RgbColor(r, g, b) = match colour {
        Color::Rgb(r, g, b) => anstyle::RgbColor(r, g, b),
        Color::Indexed(index) => anstyle_lossy::xterm_to_rgb(index.into(), anstyle_lossy::palette::VGA),
        _ => return None,
    };
    Some([r, g, b].map(|channel| match f64::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    }))
}

fn weighted(colour: Rgb, weights: Rgb) -> f64 {
    std::iter::zip(colour, weights).map(|(channel, weight)| channel * weight).sum()
}

fn contrast(a: Rgb, b: Rgb) -> f64 {
    let [a, b] = [a, b].map(|colour| weighted(colour, [0.2126, 0.7152, 0.0722]) + 0.05);
    a.max(b) / a.min(b)
}

fn all_styles(theme: &mut Theme) -> Vec<(&'static str, Style)> {
    let labels = Vec::from_iter(theme.labels.iter().map(|style| ("label", *style)));
    theme.styles().into_iter().map(|(name, style)| (name, *style)).chain(labels).collect()
}

#[test]
fn every_style_has_enough_contrast() {
    let [black, grey, white] = [0, 0x1e, 0xff].map(|level| Color::Rgb(level, level, level));
    // No colour reaches WCAG's 4.5 on both white and dark grey, so themes that suit both are held to its 3 for large text.
    let floors = [("default", 3.0), ("colour-blind", 3.0), ("dark", 4.5), ("light", 4.5), ("high-contrast", 7.0)];
    let mut faint = Vec::new();
    for ((name, floor), colours) in
        floors.into_iter().flat_map(|theme| [(theme, Colours::True), (theme, Colours::Indexed)])
    {
        let mut theme = Theme::load(name, colours).unwrap();
        let grounds = theme.base.bg.map_or(vec![black, grey, white], |own| vec![own]);
        for (part, style) in all_styles(&mut theme).into_iter().filter(|(part, _)| *part != "border") {
            let floor: f64 = if style.bg.is_some() { f64::max(floor, 4.5) } else { floor };
            for ground in style.bg.map_or(grounds.clone(), |own| vec![own]) {
                let ratio = style.fg.and_then(linear).zip(linear(ground)).map(|(text, ground)| contrast(text, ground));
                faint.extend(
                    ratio.filter(|&ratio| ratio < floor).map(|ratio| format!("{name} {colours:?} {part} {ratio:.2}")),
                );
            }
        }
    }
    assert_eq!(faint, [""; 0]);
}

#[test]
fn accepted_and_rejected_differ_without_red_or_green_cones() {
    // Machado, Oliveira and Fernandes (2009), at full severity.
    let protanopia = [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]];
    let deuteranopia = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]];
    let least_distance = |name| {
        let theme = Theme::load(name, Colours::True).unwrap();
        let distance = |eye: [Rgb; 3]| {
            let [a, b] = [theme.accepted, theme.rejected]
                .map(|style| eye.map(|row| weighted(linear(style.fg.unwrap()).unwrap(), row)));
            std::iter::zip(a, b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
        };
        distance(protanopia).min(distance(deuteranopia))
    };
    assert!(least_distance("colour-blind") > 2.0 * least_distance("default"));
}

#[test]
fn the_terminal_theme_uses_only_the_terminals_colours() {
    let styles = all_styles(&mut Theme::load("terminal", Colours::True).unwrap());
    let is_fixed = |style: &Style| style.fg.into_iter().chain(style.bg).any(|colour| linear(colour).is_some());
    assert_eq!(Vec::from_iter(styles.into_iter().filter(|(_, style)| is_fixed(style)).map(|(name, _)| name)), [""; 0]);
}
