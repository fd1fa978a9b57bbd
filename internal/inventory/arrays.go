package inventory

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// An Array is a ZFS pool or an md array.
type Array struct {
	Name string `json:"name"`
	// Kind is "zfs", or md's level.
	Kind     string `json:"kind"`
	State    Fact   `json:"state"`
	Troubled bool   `json:"troubled"`
}

func (h *Host) addArray(a Array) {
	if !slices.ContainsFunc(h.Arrays, func(b Array) bool { return a.Name == b.Name && a.Kind == b.Kind }) {
		h.Arrays = append(h.Arrays, a)
	}
}

var (
	vdevRow   = regexp.MustCompile(`^\s+(\S+)\s+(ONLINE|DEGRADED|FAULTED|OFFLINE|UNAVAIL|REMOVED|AVAIL|INUSE)\b(?:\s+(\d\S*)\s+(\d\S*)\s+(\d\S*))?\s*(.*)`)
	vdevGroup = regexp.MustCompile(`^(?:mirror|raidz\d?|draid\S*|spare|replacing|indirect)(?:-\d+)*$`)
	vdevWas   = regexp.MustCompile(`\bwas (/\S+)`)
)

func readZpool(h *Host, out output) {
	var pool string
	for _, l := range out {
		switch key, value := l.setting(); key {
		case "pool":
			pool = value.Value
		case "state":
			h.addArray(Array{pool, "zfs", value, value.Value != "ONLINE"})
		}
		m := vdevRow.FindStringSubmatch(l.text)
		if m == nil || m[1] == pool || m[1] == "state:" || vdevGroup.MatchString(m[1]) {
			continue
		}
		d := h.poolMember(l, m[1], m[6])
		d.Uses = []Fact{l.fact("pool " + pool)}
		problem := fmt.Sprintf("%s in pool %s", m[2], pool)
		counted := strings.Trim(m[3]+m[4]+m[5], "0") != ""
		if counted {
			problem += fmt.Sprintf(" with %s read, %s write and %s checksum errors", m[3], m[4], m[5])
		}
		if m[6] != "" {
			problem += ": " + m[6]
		}
		if counted || !slices.Contains([]string{"ONLINE", "AVAIL", "INUSE"}, m[2]) {
			d.Problems = []Fact{l.fact(problem)}
		}
		h.addDisk(d)
	}
}

// poolMember starts an account of the drive that a pool names. One that "was /dev/sdd1" is not
// taken for today's sdd, since the name may have passed to another drive.
func (h *Host) poolMember(l line, name, remark string) *Disk {
	if was := vdevWas.FindStringSubmatch(remark); was != nil && strings.Contains(was[1], "/by-id/") {
		name = was[1]
	}
	if wholeDisk(name) != "" {
		return onDevice(l, name)
	}
	name = linkPart.ReplaceAllString(path.Base(name), "")
	d := &Disk{Aliases: []Fact{l.fact(name)}, WWN: asHexID(l.fact(name))}
	// udev ends such a link with the serial.
	if bus, _, _ := strings.Cut(name, "-"); strings.Contains(name, "_") && slices.Contains([]string{"ata", "scsi", "nvme"}, bus) {
		d.Serial = l.fact(name[strings.LastIndexByte(name, '_')+1:])
	}
	return d
}

var (
	mdArray  = regexp.MustCompile(`^(md\w+) : (active|inactive|broken)(?: \(\S+\))?(?: (raid\d+|linear|multipath))?`)
	mdMember = regexp.MustCompile(`(\S+)\[\d+\]((?:\(\w\))*)`)
	mdCounts = regexp.MustCompile(`(\[\d+/\d+\] \[[U_]+\])`)
)

func readMdstat(h *Host, out output) {
	for i, l := range out {
		m := mdArray.FindStringSubmatch(l.text)
		if m == nil {
			continue
		}
		array := Array{m[1], m[3], l.fact(m[2]), m[2] != "active"}
		if counts := out[i+1 : min(i+2, len(out))].find(mdCounts); strings.Contains(counts.Value, "_") {
			array.State, array.Troubled = Fact{"degraded " + counts.Value, counts.Place}, true
		}
		h.addArray(array)
		for _, member := range mdMember.FindAllStringSubmatch(l.text, -1) {
			d := onDevice(l, member[1])
			d.Uses = []Fact{l.fact("array " + m[1])}
			if strings.Contains(member[2], "(F)") {
				d.Problems = []Fact{l.fact(member[1] + " has failed in array " + m[1])}
			}
			if len(d.Devices) > 0 {
				h.addDisk(d)
			}
		}
	}
}
