package act

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/words/spelling"
)

// fillBoxes spreads a code over its boxes, a character each.
func (a *Actor) fillBoxes(ctx context.Context, box inFrame, text string) error {
	field, err := ask(ctx, box, inpage.FieldParts, nil)
	if err != nil {
		return err
	}
	characters := []rune(text)
	if len(characters) > len(field.Parts) {
		characters = []rune(strings.NewReplacer(" ", "", "-", "").Replace(text))
	}
	if len(characters) != len(field.Parts) && text != "" {
		return drivers.Errorf(codes.BadValue, "the field has %d boxes, for a character each", len(field.Parts)).Try("a code of that length")
	}
	// Many pages keep the focus in the first box that is empty, so an old code goes from its end.
	for i := len(field.Parts) - 1; i >= 0 && field.Text != "" && err == nil; i-- {
		err = a.keysTo(ctx, pinnedIn(box.frame, field.Parts[i].Pinned), func() error { return a.tap(ctx, "Backspace", 1) })
	}
	for i := 0; i < len(characters) && err == nil; i++ {
		err = a.keysTo(ctx, pinnedIn(box.frame, field.Parts[i].Pinned), func() error { return a.typeKey(ctx, characters[i]) })
		// The last character may send the code.
		if i == len(characters)-1 && isGone(err) {
			return nil
		}
	}
	if err == nil {
		_, err = a.awaitParts(ctx, box, func(now inpage.Parts) bool { return strings.EqualFold(now.Text, string(characters)) })
	}
	if isGone(err) && len(characters) > 0 {
		return nil
	}
	return err
}

// keysTo gives a part the focus, sends it keys, and lets the page draw them.
func (a *Actor) keysTo(ctx context.Context, part inFrame, send func() error) error {
	_, err := ask(ctx, part, inpage.FocusPart, nil)
	if err == nil {
		err = send()
	}
	if err == nil {
		_, err = inpage.AwaitRest.Call(ctx, part.frame, nil)
	}
	return err
}

func (a *Actor) awaitParts(ctx context.Context, part inFrame, isRight func(inpage.Parts) bool) (now inpage.Parts, err error) {
	err = Retry(ctx, min(a.Timeout, settle.InputShown), func() (err error) {
		if now, err = ask(ctx, part, inpage.FieldParts, nil); err != nil || isRight(now) {
			return err
		}
		return NotYet(drivers.Errorf(codes.NoEffect, "the field did not keep the text").Quoting("it holds: " + now.Shown()).
			Try("snapshot -i to see why"))
	})
	return now, err
}

// unit is what a section of a date or a time counts. They are set in this order, so that no day is cut down to fit its month.
type unit int

const (
	year unit = iota
	month
	day
	hour
	minute
	second
	halfOfDay
)

// unitsOf tells sections apart by their limits, as their names are in the page's language.
func unitsOf(parts []inpage.Part) (units []unit) {
	limit := func(i int) float64 {
		if i >= len(parts) || parts[i].Max == nil {
			return 0
		}
		return *parts[i].Max
	}
	for i := range parts {
		isAfterMinute := i > 0 && (units[i-1] == minute || units[i-1] == second)
		switch top := limit(i); {
		case top > 60:
			units = append(units, year)
		case top == 59 && isAfterMinute:
			units = append(units, second)
		case top == 59:
			units = append(units, minute)
		case top >= 28:
			units = append(units, day)
		case limit(i+1) == 59:
			units = append(units, hour)
		case top == 12 && (!isAfterMinute || parts[i].IsNumber):
			units = append(units, month)
		default:
			units = append(units, halfOfDay)
		}
	}
	return units
}

// sectionValues returns what each section is to show. Of a range, the first of each unit is for the start. -1 leaves one alone.
func sectionValues(units []unit, text string) ([]int, error) {
	values, ends := slices.Repeat([]int{-1}, len(units)), spelling.Ends(text)
	for n, end := range ends {
		moment, given, err := parseDateTime(end, units)
		if err != nil {
			return nil, drivers.Errorf(codes.BadValue, "the field takes a date or a time, and %v", err).Try("YYYY-MM-DD, HH:MM, or START..END")
		}
		numbers := []int{moment.Year(), int(moment.Month()), moment.Day(), moment.Hour(), moment.Minute(), moment.Second(), moment.Hour() / 12}
		if slices.Contains(units, halfOfDay) {
			numbers[hour] = (moment.Hour()+11)%12 + 1
		}
		for _, u := range given {
			var places []int
			for i := range units {
				if units[i] == u {
					places = append(places, i)
				}
			}
			hasWrongCount, lacksSection := len(places) > 0 && len(places) != len(ends), len(places) == 0 && u < second
			if hasWrongCount || lacksSection {
				return nil, drivers.Errorf(codes.BadValue, "the field has other sections than the value has parts").
					Try("YYYY-MM-DD, HH:MM, both, or START..END, as the field shows")
			}
			if len(places) > 0 {
				values[places[n]] = numbers[u]
			}
		}
	}
	return values, nil
}

// parseDateTime reads a date, a time, both, or a month, and says which units that gives.
func parseDateTime(text string, units []unit) (moment time.Time, given []unit, err error) {
	clock := []unit{hour, minute, second, halfOfDay}
	var plain string
	switch {
	case !slices.Contains(units, year):
		plain, err = spelling.Time(text)
		plain, given = "2000-01-01T"+plain, clock
	case !slices.Contains(units, day):
		plain, err = spelling.Month(text)
		plain, given = plain+"-01T00:00", []unit{year, month}
	case strings.Contains(text, ":"):
		plain, err = spelling.DateTime(text)
		given = append([]unit{year, month, day}, clock...)
	default:
		plain, err = spelling.Date(text)
		plain, given = plain+"T00:00", []unit{year, month, day}
	}
	if err == nil {
		moment, err = time.Parse("2006-01-02T15:04:05", (plain + ":00")[:19])
	}
	return moment, given, err
}

// fillSections types a date, a time or a range into the sections of a field, or a plain number into the one that was named.
func (a *Actor) fillSections(ctx context.Context, section inFrame, text string) (shown string, err error) {
	field, err := ask(ctx, section, inpage.FieldParts, nil)
	if err != nil {
		return "", err
	}
	units, values := unitsOf(field.Parts), slices.Repeat([]int{-1}, len(field.Parts))
	if number, notNumber := strconv.Atoi(text); notNumber == nil && number >= 0 {
		values[slices.IndexFunc(field.Parts, func(part inpage.Part) bool { return part.Key == section.Key })] = number
	} else if text == "" {
		return "", a.clearSections(ctx, section, field.Parts)
	} else if values, err = sectionValues(units, text); err != nil {
		return "", err
	}
	for u := year; u <= halfOfDay; u++ {
		for i, part := range field.Parts {
			if units[i] != u || values[i] < 0 {
				continue
			}
			keys := fmt.Sprintf("%02d", values[i])
			if u == halfOfDay {
				keys = []string{"a", "p"}[min(values[i], 1)]
			}
			if err := a.keysTo(ctx, pinnedIn(section.frame, part.Pinned), func() error { return a.TypeKeys(ctx, keys) }); err != nil {
				return "", err
			}
		}
	}
	now, err := a.awaitParts(ctx, section, func(now inpage.Parts) bool {
		for i, part := range now.Parts[:min(len(now.Parts), len(values))] {
			if values[i] >= 0 && !showsValue(part, units[i], values[i]) {
				return false
			}
		}
		return true
	})
	if err != nil || now.Text == text {
		return "", err
	}
	return now.Text, nil
}

// showsValue goes by a section's state, in which an hour may count to 24 although it is drawn to 12.
func showsValue(part inpage.Part, u unit, value int) bool {
	if u == halfOfDay {
		return strings.HasPrefix(strings.ToLower(part.Text), []string{"a", "p"}[min(value, 1)])
	}
	drawn, err := strconv.Atoi(part.Text)
	return part.Now != nil && (int(*part.Now) == value || err == nil && drawn == value)
}

func (a *Actor) clearSections(ctx context.Context, section inFrame, parts []inpage.Part) error {
	for _, part := range slices.Backward(parts) {
		// Some take a digit at a time.
		clearOne := func() error { return a.tap(ctx, "Backspace", len(strings.TrimLeft(part.Text, "0"))) }
		if err := a.keysTo(ctx, pinnedIn(section.frame, part.Pinned), clearOne); err != nil {
			return err
		}
	}
	_, err := a.awaitParts(ctx, section, func(now inpage.Parts) bool { return now.Text == "" })
	return err
}
