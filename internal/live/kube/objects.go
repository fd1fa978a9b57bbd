package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kerf/internal/live/topology"
)

// loopingRestarts marks a crash loop at the moments between its back-offs.
const loopingRestarts = 3

// A page is part of a list or, with a Message, a failure.
type page struct {
	Kind, Message string
	Metadata      struct{ Continue string }
	Items         []item
}

// An item has the fields that we use of every kind. The API's own types take minutes to compile.
type item struct {
	Metadata struct {
		Name, Namespace, DeletionTimestamp string
		Labels                             map[string]string
		OwnerReferences                    []struct {
			Kind, Name string
			Controller bool
		}
	}
	Spec struct {
		NodeName string
		Replicas int
		// Selector holds labels in a service, and expressions in a workload.
		Selector map[string]any
	}
	Status struct {
		DesiredNumberScheduled                   int
		Conditions                               []condition
		InitContainerStatuses, ContainerStatuses []container
	}
}

type condition struct{ Type, Status, Reason string }

type container struct {
	Ready            bool
	RestartCount     int
	State, LastState struct{ Waiting, Terminated *cause }
}

type cause struct {
	Reason   string
	ExitCode int
}

func (i item) object(kind string) topology.Object {
	o := topology.Object{Ref: topology.Ref{Kind: kind, Namespace: i.Metadata.Namespace, Name: i.Metadata.Name}}
	for _, owner := range i.Metadata.OwnerReferences {
		if owner.Controller && kind != topology.KindNode && kind != topology.KindService {
			o.Owner = topology.Ref{Kind: strings.ToLower(owner.Kind), Namespace: o.Namespace, Name: owner.Name}
		}
	}
	switch kind {
	case topology.KindPod:
		i.describePod(&o)
	case topology.KindNode:
		if ready := i.condition("Ready"); ready.Status != "True" {
			o.Problem = explained("not ready", ready.Reason)
		}
	case topology.KindService:
		o.Selector = map[string]string{}
		for key, value := range i.Spec.Selector {
			o.Selector[key] = fmt.Sprint(value)
		}
	default:
		o.Wanted = max(i.Spec.Replicas, i.Status.DesiredNumberScheduled)
	}
	return o
}

func (i item) describePod(o *topology.Object) {
	o.Labels, o.Node, o.Leaving = i.Metadata.Labels, i.Spec.NodeName, i.Metadata.DeletionTimestamp != ""
	var waiting, ending string
	for _, c := range slices.Concat(i.Status.InitContainerStatuses, i.Status.ContainerStatuses) {
		o.Restarts += c.RestartCount
		if c.State.Waiting != nil {
			waiting = cmp.Or(waiting, c.State.Waiting.Reason)
		}
		backingOff := c.State.Waiting != nil && c.State.Waiting.Reason == "CrashLoopBackOff"
		if !o.Leaving && (backingOff || !c.Ready && c.State.Terminated != nil && c.RestartCount >= loopingRestarts) {
			o.CrashLoop = true
			if end := cmp.Or(c.State.Terminated, c.LastState.Terminated); end != nil {
				ending = fmt.Sprintf("%s, exit code %d", cmp.Or(end.Reason, "ended"), end.ExitCode)
			}
		}
	}
	switch {
	case o.Leaving:
		o.Problem = "terminating"
	case o.CrashLoop:
		o.Problem = explained("in a crash loop", ending)
	case o.Node == "":
		o.Problem = explained("not scheduled", i.condition("PodScheduled").Reason)
	case i.condition("Ready").Status != "True":
		o.Problem = explained("not ready", waiting)
	}
}

func (i item) condition(name string) condition {
	for _, c := range i.Status.Conditions {
		if c.Type == name {
			return c
		}
	}
	return condition{}
}

func explained(problem, reason string) string {
	if reason == "" {
		return problem
	}
	return problem + " (" + reason + ")"
}
