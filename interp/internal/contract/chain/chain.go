// Package chain parses command strings: shell quoting and the operators &&, || and ;, and nothing else of a shell.
package chain

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// The limits are far above real use; input past them is refused before anything runs.
const (
	MaxLength = 8 << 20
	MaxSteps  = 10_000
)

// ErrTooLarge is wrapped by the error for input past a limit.
var ErrTooLarge = errors.New("over the limit")

// Condition says when a step runs, given the status so far.
type Condition int

// The conditions: after ; or a newline, after &&, and after ||.
const (
	Always Condition = iota
	IfSucceeded
	IfFailed
)

// Link is one command of a command string, as words.
type Link struct {
	When  Condition
	Words []string
}

// Line is one command string of a script.
type Line struct {
	Number int
	Steps  []Link
}

// Parse reads a command string.
func Parse(source string) ([]Link, error) {
	lines, err := parse(source, false)
	var steps []Link
	for _, line := range lines {
		steps = append(steps, line.Steps...)
	}
	return steps, err
}

// ParseScript reads a command string a line, and skips lines that start with #.
// A line goes on while a quote is open, or after &&, || or a backslash.
func ParseScript(source string) ([]Line, error) { return parse(source, true) }

type parser struct {
	source string
	at     int
	number int // of the line at at

	lines  []Line
	line   Line
	step   Link
	word   strings.Builder
	inWord bool
	inPath bool // the word is a Windows path, so its backslashes escape nothing
	steps  int
}

// A Windows path starts with a drive, a dot or a server, and then a lone backslash before a name. No one escapes a letter,
// so a word with doubled backslashes, which is escaped already, does not match.
const server = `\\\\[\w.$-]{2,}`

var (
	windowsPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(--[\w-]+=)?([A-Za-z]:|\.\.?|` + server + `)\\\.{0,2}[\pL\pN_]|^\.\.\\\.\.\\`)
	})
	quotedShare = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^"` + server + `\\[\pL\pN_]`)
	})
)

func parse(source string, script bool) ([]Line, error) {
	if len(source) > MaxLength {
		return nil, fmt.Errorf("the input is %w of %d MB", ErrTooLarge, MaxLength>>20)
	}
	p := &parser{source: source + "\n", number: 1}
	var err error
	for p.at < len(p.source) && err == nil {
		if script && p.source[p.at] == '#' && !p.inWord && len(p.step.Words) == 0 && (len(p.line.Steps) == 0 || p.step.When != Always) {
			p.at += strings.IndexByte(p.source[p.at:], '\n')
		}
		err = p.next()
	}
	if err == nil && (p.inWord || len(p.step.Words) > 0) {
		err = errors.New("a backslash at the end has nothing to escape; quote it")
	}
	if err == nil && p.step.When != Always {
		err = fmt.Errorf("%s needs a command after it", map[Condition]string{IfSucceeded: "&&", IfFailed: "||"}[p.step.When])
	}
	if err != nil && script {
		return nil, fmt.Errorf("line %d: %w", max(p.line.Number, 1), err)
	}
	if err != nil {
		return nil, err
	}
	return p.lines, nil
}

func (p *parser) take(prefix string) bool {
	found := strings.HasPrefix(p.source[p.at:], prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

func (p *parser) next() error {
	if len(p.line.Steps)+len(p.step.Words) == 0 && !p.inWord {
		p.line.Number = p.number
	}
	if !p.inWord {
		p.inPath = windowsPath().MatchString(p.source[p.at:])
	}
	switch {
	case p.inPath && p.take(`\`):
		p.word.WriteByte('\\')
		p.inWord = true
	case !p.inWord && quotedShare().MatchString(p.source[p.at:]):
		p.at += len(`"\`)
		p.word.WriteByte('\\')
		return p.quoted('"')
	case p.take("\\\n"), p.take("\\\r\n"):
		p.number++
	case p.take("\n"):
		p.number++
		return p.endLine()
	case p.take(" "), p.take("\t"), p.take("\r"):
		p.endWord()
	case p.take("&&"):
		return p.endStep("&&", IfSucceeded)
	case p.take("||"):
		return p.endStep("||", IfFailed)
	case p.take(";"):
		return p.endStep(";", Always)
	case p.inWord && strings.HasPrefix(p.word.String(), "~") && !strings.HasPrefix(p.source[p.at:], "| ") && p.take("|"):
		p.word.WriteByte('|') // a hedge, as in ~save|apply
	case p.take("|"):
		return errors.New("pipes are not supported, as no shell runs; put a word that holds | in quotes")
	case p.take(">"), p.take("<"):
		return errors.New("redirection is not supported, as no shell runs; quote a > or < that is text")
	case !p.inWord && (p.take("& ") || p.take("&\n")):
		return errors.New("a lone & is not supported; write && or quote it")
	case p.take("'"):
		return p.quoted('\'')
	case p.take(`"`):
		return p.quoted('"')
	default:
		p.take(`\`)
		p.word.WriteByte(p.source[p.at])
		p.inWord = true
		p.at++
	}
	return nil
}

func (p *parser) quoted(quote byte) error {
	p.inWord = true
	for ; p.at < len(p.source); p.at++ {
		character := p.source[p.at]
		if character == quote {
			p.at++
			return nil
		}
		// As in a shell, a backslash in double quotes stays unless it escapes one of these.
		if quote == '"' && character == '\\' && strings.IndexByte("\"\\$`", p.source[p.at+1]) >= 0 {
			p.at++
		}
		if character == '\n' {
			p.number++
		}
		p.word.WriteByte(p.source[p.at])
	}
	return fmt.Errorf("a quote (%c) is not closed; put text with an apostrophe in double quotes", quote)
}

func (p *parser) endWord() {
	if p.inWord {
		p.step.Words = append(p.step.Words, p.word.String())
	}
	p.word.Reset()
	p.inWord = false
}

func (p *parser) endStep(operator string, next Condition) error {
	if p.endWord(); len(p.step.Words) == 0 {
		return fmt.Errorf("%s needs a command before it", operator)
	}
	if p.steps++; p.steps > MaxSteps {
		return fmt.Errorf("the input is %w of %d steps", ErrTooLarge, MaxSteps)
	}
	p.line.Steps, p.step = append(p.line.Steps, p.step), Link{When: next}
	return nil
}

func (p *parser) endLine() error {
	if p.endWord(); len(p.step.Words) > 0 {
		if err := p.endStep("", Always); err != nil {
			return err
		}
	}
	if p.step.When == Always && len(p.line.Steps) > 0 {
		p.lines, p.line = append(p.lines, p.line), Line{}
	}
	return nil
}

// Join writes words so that Parse, and a POSIX shell, read them back as they are.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		plain := word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@%+=:,./_-") == ""
		if quoted[i] = word; !plain {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
