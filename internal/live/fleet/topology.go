package fleet

import (
	"context"
	"reflect"
	"sync"

	"kerf/internal/config"
	"kerf/internal/live"
	"kerf/internal/live/kube"
	"kerf/internal/live/topology"
)

// A layout is the sources that say what runs where, and the graph last built from them.
type layout struct {
	// Either may be nil.
	cluster *kube.Source
	file    *topologyFile

	mutex       sync.Mutex
	graph       *topology.Graph
	fromCluster *topology.Cluster
	fromFile    topology.File
}

func (f *Fleet) openTopology(settings config.Live) (err error) {
	if settings.Topology != "" {
		f.layout.file = &topologyFile{settings.Topology}
	}
	if settings.Kubernetes != nil {
		f.layout.cluster, err = kube.Open(*settings.Kubernetes)
	}
	return err
}

func (l *layout) sources() (sources []live.Source) {
	if l.cluster != nil {
		sources = append(sources, l.cluster)
	}
	if l.file != nil {
		sources = append(sources, l.file)
	}
	return sources
}

// HasTopology reports whether a cluster or a topology file is set.
func (f *Fleet) HasTopology() bool { return len(f.layout.sources()) > 0 }

// Topology returns what runs where now. It is nil if no such source is set, or none answered.
func (f *Fleet) Topology(ctx context.Context, trail *live.Trail) *topology.Graph {
	l := &f.layout
	var cluster *topology.Cluster
	var file topology.File
	if l.cluster != nil {
		Ask(ctx, trail, l.cluster, func(ctx context.Context, trail *live.Trail) (err error) {
			cluster, err = l.cluster.Cluster(ctx, trail)
			return err
		})
	}
	if l.file != nil {
		Ask(ctx, trail, l.file, func(_ context.Context, trail *live.Trail) (err error) {
			file, err = l.file.read(trail)
			return err
		})
	}
	if cluster == nil && file.Services == nil {
		return nil
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.graph == nil || cluster != l.fromCluster || !reflect.DeepEqual(file, l.fromFile) {
		l.fromCluster, l.fromFile = cluster, file
		if cluster == nil {
			cluster = &topology.Cluster{PodsUnread: l.cluster != nil}
		}
		l.graph = topology.Build(*cluster, file)
	}
	return l.graph
}

// A topologyFile is read at each question, so that an edit needs no restart.
type topologyFile struct{ path string }

func (*topologyFile) Name() string { return "topology" }

func (t *topologyFile) read(trail *live.Trail) (topology.File, error) {
	trail.Queries = append(trail.Queries, "read "+t.path)
	return topology.ReadFile(t.path)
}

func (t *topologyFile) Services(_ context.Context, trail *live.Trail, _ live.Window) ([]string, error) {
	file, err := t.read(trail)
	return topology.Build(topology.Cluster{}, file).Services(), err
}
