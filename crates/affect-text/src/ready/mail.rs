//! Finds what the writer of a message wrote: not the mail that it quotes, its signature block, links or addresses.

use std::borrow::Cow;

/// `text` with all else turned into spaces, byte for byte. A message that has nothing but a quotation keeps that.
pub(crate) fn own_words(text: &str) -> Cow<'_, str> {
    // Exported tables often spell a line break as these two characters.
    let text = if text.contains("\\n") { Cow::Owned(text.replace("\\n", " \n")) } else { Cow::Borrowed(text) };
    let mut dropped = quoted_lines(&text);
    if !dropped.is_empty() && dropped.iter().map(|line| visible(line)).sum::<usize>() == visible(&text) {
        dropped.clear();
    }
    let text = blanked(&text, &dropped).map_or(text, Cow::Owned);
    if !may_hold_address(&text) {
        return text;
    }
    let runs = text.split(|c: char| !c.is_ascii_graphic());
    let addresses = Vec::from_iter(runs.filter(|run| may_hold_address(run)).filter_map(address));
    blanked(&text, &addresses).map_or(text, Cow::Owned)
}

fn visible(text: &str) -> usize {
    text.split_whitespace().map(str::len).sum()
}

/// `text` without some of its own `parts`, if there are any.
fn blanked(text: &str, parts: &[&str]) -> Option<String> {
    let mut bytes = (!parts.is_empty()).then(|| text.as_bytes().to_vec())?;
    for part in parts {
        bytes[part.as_ptr().addr() - text.as_ptr().addr()..][..part.len()].fill(b' ');
    }
    Some(String::from_utf8(bytes).expect("whole characters were blanked"))
}

/// The lines that quote others, introduce a quotation, or follow the start of an earlier mail or a signature block.
fn quoted_lines(text: &str) -> Vec<&str> {
    let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
    let mut quoted = Vec::new();
    for (index, &line) in lines.iter().enumerate() {
        let next = lines.get(index + 1).copied().unwrap_or_default();
        if is_quoted(line) || (is_attribution(line) && is_quoted(next)) {
            quoted.push(line);
        } else if is_attribution(line) || line == "-- " || starts_earlier_mail(line, next) {
            quoted.extend(&lines[index..]);
            break;
        }
    }
    quoted
}

/// Not ">:(" or ">_<", which are faces.
fn is_quoted(line: &str) -> bool {
    line.trim_start().strip_prefix('>').is_some_and(|rest| !rest.starts_with([':', '_', '.', '<', '=']))
}

/// "On Monday, Sam wrote:", or its end if it was wrapped after an address.
fn is_attribution(line: &str) -> bool {
    let line = line.trim();
    line.ends_with("wrote:") && (line.starts_with("On ") || line.contains('@'))
}

fn starts_earlier_mail(line: &str, next: &str) -> bool {
    let title = line.trim().trim_matches(['-', ' ', ':']);
    let titles = ["original message", "forwarded message", "begin forwarded message"];
    let is_header = |line: &str| ["Sent:", "Date:"].iter().any(|name| line.trim_start().starts_with(name));
    titles.iter().any(|known| known.eq_ignore_ascii_case(title))
        || (line.trim_start().starts_with("From:") && is_header(next))
}

/// A quick test that most texts and words fail.
fn may_hold_address(text: &str) -> bool {
    text.contains('@') || text.contains("://") || text.contains("www.")
}

/// The link, mail address or user's name in a run of ASCII.
fn address(run: &str) -> Option<&str> {
    let link =
        ["http://", "https://"].iter().find_map(|start| run.find(start)).or(run.starts_with("www.").then_some(0));
    let has_name = run.split_once('@').is_some_and(|(_, name)| name.starts_with(|c: char| c.is_ascii_alphanumeric()));
    let start = link.or(has_name.then_some(0))?;
    Some(run[start..].trim_end_matches(['.', ',', '!', '?']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(text: &str) -> String {
        let own = own_words(text);
        assert_eq!(own.len(), text.len());
        Vec::from_iter(own.split_whitespace()).join(" ")
    }

    #[test]
    fn quotations_in_each_usual_form_are_left_out() {
        for text in [
            "Fine.\n\nOn Monday, Zoë wrote:\n> I am furious\n>> très\nSee you",
            "Fine.\\n> I am furious\\nSee you",
            "Fine.\r\nSee you\r\n-----Original Message-----\r\nI am furious",
            "Fine. See you\nFrom: Sam\nSent: Monday\n\nI am furious",
            "Fine. See you\nOn 3 May Sam wrote:\nI am furious",
            "Fine. See you\n-- \nSam, Head of Customer Happiness",
        ] {
            assert_eq!(kept(text), "Fine. See you", "{text:?}");
        }
    }

    #[test]
    fn a_face_or_a_lone_quotation_stays() {
        assert_eq!(kept("late again\n>:("), "late again >:(");
        assert_eq!(kept("> so happy"), "> so happy");
    }

    #[test]
    fn links_and_addresses_are_left_out() {
        assert_eq!(kept("@joy_99 see (https://a.example/love or sad@b.example! 3 @ 5"), "see ( or ! 3 @ 5");
    }
}
