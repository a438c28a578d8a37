package report_test

import (
	"slices"
	"testing"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/instructions"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/canary/timeline"
)

// Each case changes the example, and says which entries of the catalogue the report
// must then be made of, and which commands it must give. The words are the golden file's.
func TestWording(t *testing.T) {
	unseen := func(in *report.Input) {
		eachFinding(in, func(f *drift.Finding) {
			f.Cause, f.Trigger, f.Breakdown = drift.CauseUnseen, nil, drift.Breakdown{Mix: 0.28, Remainder: 0.72}
		})
	}
	for _, tt := range []struct {
		name       string
		change     func(*report.Input)
		has, lacks []string
	}{{
		name:   "a regression with an update of the client",
		change: func(*report.Input) {},
		has:    []string{"alarm.confirmed.ongoing", "cause.event", "story.pending", "claude install 2.1.63", "draft.mix", "step.report"},
		lacks:  []string{"cause.unknown", "cause.part", "/feedback"},
	}, {
		name: "a cause of only a part is told with its share",
		change: func(in *report.Input) {
			eachFinding(in, func(f *drift.Finding) { f.Breakdown = drift.Breakdown{Client: 0.6, Remainder: 0.4} })
		},
		has: []string{"cause.event", "cause.part"},
	}, {
		name: "a dip is told as over",
		change: func(in *report.Input) {
			eachFinding(in, func(f *drift.Finding) { f.End = lastDay - 3 })
		},
		has:   []string{"alarm.confirmed.over", "help.over", "finding.until", "/cc-canary explain 15d --until 2026-03-22 --metric thinking_length"},
		lacks: []string{"alarm.confirmed.ongoing", "step.pin_client"},
	}, {
		name: "a change that left with its model did not recover",
		change: func(in *report.Input) {
			eachFinding(in, func(f *drift.Finding) { f.End, f.ModelLeft = lastDay-3, true })
		},
		has:   []string{"alarm.confirmed.left", "help.left"},
		lacks: []string{"help.over"},
	}, {
		name:   "without a cause, a notable mix is told and not ruled out",
		change: unseen,
		has:    []string{"cause.unknown", "cause.part", "cause.no_effort", "draft.mix_part", "/effort high"},
		lacks:  []string{"draft.mix", "class.model-side.reason"},
	}, {
		name: "an incident that fits is the answer to why",
		change: func(in *report.Input) {
			unseen(in)
			expose(in, "effort-medium", incident.Seen)
			eachFinding(in, func(f *drift.Finding) { f.Incident = "effort-medium" })
		},
		has:   []string{"incident.why.began", "incident.effort-medium.what"},
		lacks: []string{"cause.unknown", "incident.summary"},
	}, {
		name: "an incident that the logs can't confirm only may be the cause",
		change: func(in *report.Input) {
			unseen(in)
			expose(in, "effort-medium", incident.Unclear)
			eachFinding(in, func(f *drift.Finding) { f.Incident = "effort-medium" })
		},
		has:   []string{"incident.why.exposed"},
		lacks: []string{"remark.exposures", "cause.unknown", "incident.why.began", "remark.seen"},
	}, {
		name:   "an incident that the logs rule out is left to the JSON",
		change: func(in *report.Input) { expose(in, "effort-medium", incident.Absent) },
		lacks:  []string{"incident.effort-medium.name"},
	}, {
		name: "the user's own work is not blamed on the model",
		change: func(in *report.Input) {
			in.Analysis.Verdict, in.Analysis.Reason = drift.Suspected, drift.OtherCause
			eachFinding(in, func(f *drift.Finding) {
				f.Class, f.Cause, f.Trigger, f.Project = drift.UserSide, drift.CauseMix, nil, "/home/ana/moonshot"
				f.Breakdown = drift.Breakdown{Mix: 0.8, Remainder: 0.2}
			})
		},
		has:   []string{"alarm.user_side.ongoing", "cause.moved", "project.key", "step.check_project"},
		lacks: []string{"draft.heading", "step.report"},
	}, {
		name: "a change of CLAUDE.md is ruled out first",
		change: func(in *report.Input) {
			in.Instructions = []instructions.Change{{Date: changeDay - 1}}
		},
		has: []string{"answer.own_change", "git log -p --since=2026-03-06 -- CLAUDE.md"},
	}, {
		name: "a cause does not depend on where the window starts",
		change: func(in *report.Input) {
			in.Instructions = []instructions.Change{{Date: changeDay - 1}}
			in.From = changeDay + 1
		},
		has:   []string{"answer.own_change"},
		lacks: []string{"timeline.instructions"},
	}, {
		name: "a model is undone by its name, unless that is an alias",
		change: func(in *report.Input) {
			eachFinding(in, func(f *drift.Finding) {
				f.Cause, f.Trigger = drift.CauseModel, &timeline.Event{Kind: timeline.ModelChange, From: "custom-model-a", To: "claude-opus-4-6"}
			})
		},
		has: []string{"step.pin_model", "/model"},
	}, {
		name:   "holding says what is ruled out",
		change: func(in *report.Input) { calm(in, drift.Holding, "") },
		has:    []string{"verdict.holding", "bound.held", "finding.none", "/cc-canary setup"},
		lacks:  []string{"section.root-cause", "draft.heading", "answer.why"},
	}, {
		name: "a fall that other calls explain is accounted for",
		change: func(in *report.Input) {
			calm(in, drift.Holding, "")
			r := row(in, metric.ReadShare)
			r.After, r.Status = new(*r.Before/2), drift.StatusDiluted
			in.Analysis.Bounds[2].Undiluted = true
		},
		has: []string{"story.diluted"},
	}, {
		name: "inconclusive says what does hold",
		change: func(in *report.Input) {
			calm(in, drift.Inconclusive, drift.NewModel)
			move := &drift.Move{Event: timeline.Event{Date: changeDay, Kind: timeline.ModelChange, From: "a", To: "b"}, Metric: metric.ThinkingShare, Before: 0.6, After: 0.2}
			for i := range 2 {
				in.Analysis.Bounds[i].Outcome, in.Analysis.Bounds[i].Switch = drift.OtherModels, move
			}
		},
		has:   []string{"story.steady", "plain.read_share", "story.other_models", "bound.thinking", "story.move", "story.move.unknown", "headline.other_models"},
		lacks: []string{"step.wait"},
	}, {
		name: "a move from a model that never thought has no factor",
		change: func(in *report.Input) {
			calm(in, drift.Holding, "")
			in.Analysis.Moves = []drift.Move{{Event: timeline.Event{Date: changeDay, Kind: timeline.ModelChange, From: "a", To: "b"}, Metric: metric.ThinkingShare, After: 0.2, Usual: 2}}
		},
		has:   []string{"story.move", "story.move.allowed"},
		lacks: []string{"story.move.by"},
	}, {
		name: "a draft on one model's figures names no change of model",
		change: func(in *report.Input) {
			unseen(in)
			eachFinding(in, func(f *drift.Finding) { f.Model = "claude-opus-4-6" })
			for _, day := range in.Scan.Days {
				day.Cells[0].Client = "2.1.63"
				if day.Date >= changeDay {
					day.Cells[0].Model = "claude-sonnet-4-6"
				}
			}
		},
		has:   []string{"draft.setting"},
		lacks: []string{"draft.switched"},
	}, {
		name: "what looks worse is named, with its size",
		change: func(in *report.Input) {
			calm(in, drift.Inconclusive, drift.Borderline)
			r := row(in, metric.ThinkingShare)
			r.After, r.Status = new(*r.Before/2), drift.StatusWorseByChance
			in.Analysis.Bounds[0].Outcome = drift.LooksWorse
		},
		has:   []string{"story.fell", "headline.looks_worse", "/cc-canary explain 19d --until 2026-03-26 --metric thinking_share"},
		lacks: []string{"step.wait"},
	}, {
		name: "only too few days promise a wait",
		change: func(in *report.Input) {
			calm(in, drift.Inconclusive, drift.TooFewDays)
			in.Analysis.MoreDays = 2
		},
		has:   []string{"verdict.few_days", "step.wait", "finding.untested"},
		lacks: []string{"bound.held"},
	}, {
		name: "a given date is told with what else changed",
		change: func(in *report.Input) {
			calm(in, drift.Holding, "")
			in.Analysis.Split.Rule = drift.Given
		},
		has:   []string{"verdict.holding_on", "notice.confounders"},
		lacks: []string{"step.name_date", "headline.divider"},
	}, {
		name: "the last change of CLAUDE.md can be tested",
		change: func(in *report.Input) {
			calm(in, drift.Holding, "")
			in.Instructions = []instructions.Change{{Date: changeDay}, {Date: lastDay}}
		},
		has: []string{"/cc-canary report 25d --until 2026-03-26 --split 2026-03-08"},
	}, {
		name: "an empty window says how to reach the logs",
		change: func(in *report.Input) {
			in.Scan.Days, in.From, in.Until = nil, lastDay+4, lastDay+10
			in.Analysis = drift.Analyze(nil, drift.Options{})
		},
		has:   []string{"verdict.empty_window", "/cc-canary report 35d --until 2026-04-05"},
		lacks: []string{"section.headline"},
	}, {
		name: "caveats stand beside their figures",
		change: func(in *report.Input) {
			in.Scan.Days[0].Unpriced = map[string]int64{"custom-model-a": 3}
			in.Spend = &spend.Summary{Placeholders: 700}
			in.Spend.Total, in.Spend.Replies = 1, 1000
			in.Spend.ByKind = map[spend.Kind]spend.Money{"output": 1}
			row(in, metric.ThinkingShare).Model = "claude-opus-4-6"
		},
		has: []string{"week.at_least", "spend.placeholders", "unit.for_model", "unit.estimated"},
	}, {
		name: "nothing is skipped in silence",
		change: func(in *report.Input) {
			in.Scan.Input.Damaged, in.Scan.Input.UnreadableFiles, in.Scan.Input.DeletedFiles = 3, 1, 2
			in.Scan.OldestOnDisk = lastDay - 3
			in.From -= 30
		},
		has: []string{"source.damaged", "notice.unreadable", "source.history", "source.gap", "notice.late"},
	}} {
		t.Run(tt.name, func(t *testing.T) {
			in := example()
			tt.change(in)
			story := report.NewStory(in)
			checkStory(t, story)
			told := contents(report.Build(story))
			for _, want := range tt.has {
				if !slices.Contains(told, want) {
					t.Errorf("the report lacks %s", want)
				}
			}
			for _, unwanted := range tt.lacks {
				if slices.Contains(told, unwanted) {
					t.Errorf("the report has %s", unwanted)
				}
			}
		})
	}
}
