package pack

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"kerf/internal/entry"
	"kerf/internal/mine"
	"kerf/internal/parse"
	"kerf/internal/trace"
)

var (
	routineWeight = 0.4
	frameDecay    = 3.0
	frameWords    = 1.0
	partWeight    = 0.0
	libraryWeight = 0.3
)

// runtimeFrames start the functions that throw on behalf of their callers.
var runtimeFrames = []string{"java.", "javax.", "jdk.", "sun.", "com.sun.", "scala.", "kotlin.", "org.junit.", "junit.", "System.", "runtime.", "core::", "std::"}

var pasteReaders = sync.Pool{New: func() any { return parse.NewPasteReader(builtInFormats()) }}

// A user's own formats are left out, so that a signature is the same on every machine.
var builtInFormats = sync.OnceValue(func() *parse.Formats {
	formats, err := parse.LoadFormats("")
	if err != nil {
		panic(err) // they are embedded, and tested
	}
	return formats
})

// A reader finds the clues in one text.
type reader struct {
	sightings []sighting
	places    map[clue]int
	stepper   trace.Stepper
	// exception is the latest type named, and frames are those read since.
	exception string
	frames    []trace.Step
}

// read returns the clues in text, once each and in order.
func read(text string) []sighting {
	headers := pasteReaders.Get().(*parse.PasteReader)
	defer pasteReaders.Put(headers)
	r := reader{places: make(map[clue]int, len(text)/16)}
	for whole := range strings.Lines(text) {
		for _, line := range splitFrames(unwrap(whole)) {
			if strings.HasPrefix(strings.TrimLeft(line, " \t"), "at ") {
				r.readLine(line, parse.Paste{})
				continue
			}
			paste := headers.Read(line)
			for _, message := range paste.Lines {
				r.readLine(message, paste)
			}
			if paste.Headed {
				// The logger's name often says which part is at fault.
				header, _, _ := strings.Cut(line, paste.Lines[0])
				r.addWords(header, routineWeight/2)
			}
		}
	}
	r.endTrace()
	return r.sightings
}

func (r *reader) add(kind clueKind, text string, weight float64, printed bool) {
	c := clue{kind, text}
	if i, seen := r.places[c]; seen {
		s := &r.sightings[i]
		s.weight, s.printed = max(s.weight, weight), s.printed || printed
		return
	}
	r.places[c] = len(r.sightings)
	r.sightings = append(r.sightings, sighting{c, weight, printed})
}

func (r *reader) addWords(text string, weight float64) {
	for word := range words(text) {
		r.add(wordClue, strings.ToLower(word), weight, false)
	}
}

func (r *reader) readLine(line string, paste parse.Paste) {
	step, inTrace := r.stepper.Read(line)
	switch {
	case step.Function != "" || step.File != "":
		r.frames = append(r.frames, step)
	case step.Text != "":
		r.readMessage(step.Text, 1, true)
	case inTrace:
	case paste.Level != entry.Unknown && paste.Level < entry.Warn:
		r.readMessage(line, routineWeight, true)
	default:
		r.readMessage(line, 1, paste.Headed)
	}
}

func (r *reader) readMessage(message string, weight float64, printed bool) {
	message = strings.TrimSpace(message)
	// What an exception says is a line too, whatever was logged before it.
	for word, at := range words(message) {
		if isException(word) {
			r.readException(word, weight)
			if said, ok := strings.CutPrefix(message[at+len(word):], ": "); ok {
				r.addLine(said, weight, true)
				printed = true
			}
		}
	}
	r.addLine(message, weight, printed)
	previous := ""
	for word := range words(message) {
		word = strings.ToLower(word)
		r.add(wordClue, word, weight, false)
		if previous != "" {
			r.add(phraseClue, previous+" "+word, weight, printed)
		}
		previous = word
	}
}

func (r *reader) addLine(message string, weight float64, printed bool) {
	if masked := mine.Mask(message); countWords(masked) >= 2 {
		r.add(lineClue, masked, weight, printed)
	}
}

func (r *reader) readException(name string, weight float64) {
	r.add(exceptionClue, name, weight, true)
	if short := initials(name); len(short) >= len("npe") {
		r.add(wordClue, short, weight, false)
	}
	outer, cause := r.exception, name
	if len(r.frames) > 0 && r.frames[0].Inward {
		r.exception, outer, cause = name, name, outer
	}
	if outer != "" && cause != "" && outer != cause {
		r.add(chainClue, outer+" caused by "+cause, weight, true)
	}
	r.endTrace()
	r.exception = name
}

// endTrace adds the frames of one exception, from the fault outwards.
func (r *reader) endTrace() {
	if len(r.frames) > 0 && r.frames[0].Inward {
		slices.Reverse(r.frames)
	}
	depth := 0
	for _, frame := range r.frames {
		name, weight := frameName(frame), 1/(1+float64(depth)/frameDecay)
		if slices.ContainsFunc(runtimeFrames, func(prefix string) bool { return strings.HasPrefix(frame.Function, prefix) }) {
			weight *= libraryWeight
		} else if depth++; depth == 1 && r.exception != "" {
			r.add(siteClue, r.exception+" in "+name, 1, true)
		}
		r.add(frameClue, name, weight, true)
		r.addWords(name, weight*frameWords)
	}
	r.frames = r.frames[:0]
}

// frameName leaves out the package, which a refactoring changes, and the numbers of generated classes.
func frameName(frame trace.Step) string {
	name := frame.Function
	if last := strings.LastIndexByte(name, '.'); last < 0 {
		name = strings.Trim(frame.File+":"+name, ":")
	} else {
		name = name[strings.LastIndexAny(name[:last], "./")+1:]
	}
	if !strings.Contains(name, "$") {
		return cmp.Or(name, frame.File)
	}
	pieces := strings.Split(name, "$")
	for i, piece := range pieces {
		pieces[i] = strings.TrimLeft(piece, "0123456789")
	}
	return strings.Join(pieces, "$")
}
