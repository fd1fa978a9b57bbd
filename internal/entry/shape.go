package entry

// A Shape is a hash of a message with its obvious variables masked. Stored entries carry a
// shape, not a template id, so that merging shapes into templates never rewrites a segment.
// Its high bits are a coarser hash, shared by a family of similar shapes. It is never negative.
type Shape int64

// NoShape is the shape of lines in files that are not logs.
const NoShape Shape = 0

// FamilyShift is the number of low bits that tell the shapes of one family apart.
const FamilyShift = 36

// Family returns s without those low bits.
func (s Shape) Family() Shape { return s >> FamilyShift << FamilyShift }

// A ShapeMap gives each shape of a generation its template.
type ShapeMap struct {
	// Templates is keyed by shape or, where a family had too many shapes to keep, by family.
	Templates map[Shape]int
	// Crowded is set when some key is a family.
	Crowded bool
	// Overflow is the template of every shape that Templates lacks, or NoTemplate if there is none.
	Overflow int
}

// TemplateOf returns the id of the template that s belongs to.
func (m *ShapeMap) TemplateOf(s Shape) int {
	if s == NoShape {
		return NoTemplate
	}
	if id, ok := m.Templates[s]; ok {
		return id
	}
	if id, ok := m.Templates[s.Family()]; ok {
		return id
	}
	return m.Overflow
}
