package main

import (
	"slices"
	"testing"
)

func TestMemoryIsReturnedOnceAfterEachBusySpell(t *testing.T) {
	const MiB = 1 << 20
	for name, c := range map[string]struct {
		starting bool
		looks    []use
		want     []int
	}{
		"start-up":                    {true, []use{{0, 20}, {0, 20}}, []int{0}},
		"start-up with runs resuming": {true, []use{{2 * MiB, 50}, {4 * MiB, 50}, {4 * MiB, 20}, {4 * MiB, 20}}, []int{2}},
		"light use":                   {false, []use{{2 * MiB, 30}, {2 * MiB, 20}, {3 * MiB, 20}, {3 * MiB, 20}}, nil},
		"two spells":                  {false, []use{{50 * MiB, 20}, {99 * MiB, 20}, {99 * MiB, 20}, {99 * MiB, 20}, {200 * MiB, 20}, {200 * MiB, 20}}, []int{2, 5}},
		"connections time out later":  {false, []use{{50 * MiB, 3000}, {50 * MiB, 500}, {50 * MiB, 500}, {50 * MiB, 420}, {50 * MiB, 20}, {50 * MiB, 20}}, []int{1, 4}},
	} {
		watch := lulls{due: c.starting}
		var got []int
		for i, now := range c.looks {
			if watch.worthReturning(now) {
				got = append(got, i)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: returned at the looks %v, not %v", name, got, c.want)
		}
	}
}
