package phrase

var english = language{
	markers: `the a an and or but of to in on at for with from by as is are was were be been it it's this that these
		those i i'm i'll i've you you're we our your my me they them there here not no don't doesn't didn't can't isn't
		do does did have has had can could should would will let let's please what why how when which where if then
		now all any some also just still again so up out about into more only after before same new first next yes
		okay thanks good great wrong fix add run make use check update create remove show write read find keep go
		looks work works working done need want try stop wait actually file files tests changes`,

	frustration: list{
		match: []string{
			// Swearing and insults.
			"(wtf|ffs|fuck|fucking|fucked|fuckin|shit|shitty|bullshit|goddamn|goddammit|dammit|damnit|idiot|moron)",
			"(what|why|how|where) the (hell|heck)",
			"(damn it|for (god's|christ's|heaven's) sake)",
			"^ (ugh|ughh|argh|arghh|sigh|jeez|geez|damn)",
			"^ (come on|seriously|oh come on|useless|terrible|awful|unbelievable) (,|?|$)",
			"(you're|you are|are you) (being|so|really|just|completely|) (stupid|dumb|lazy|useless|kidding|serious|blind|hallucinating|lying|joking|not listening|even listening|wrong)",
			"(this is|that's|that is|it's|it is|it looks|this looks|that looks) (so|really|getting|just|very|completely|absolutely|) (ridiculous|frustrating|annoying|terrible|awful|horrible|garbage|unacceptable|nonsense|stupid|a mess)",
			"(i'm|i am) (so|really|getting|very|) (frustrated|annoyed|disappointed|fed up|tired of|sick of)",
			"‽",
			// Having to say it again.
			"i (already|just|have already|clearly|explicitly|) (told you|asked you (not|to not))",
			"(i've|i have) (already|) told you",
			"i (already|just|clearly|explicitly) (said|asked)",
			"^ (no|) (,|) i said",
			"how many (more|) times (do|have|must|did) i",
			"i (didn't|did not|never) (ask|tell you|asked|told you)",
			"not what i (asked|wanted|said|meant|want|requested|envisioned|had in mind)",
			// Rebuke.
			"why (did|would|didn't|haven't|aren't|won't) you",
			"why you (didn't|did not|don't|do not|haven't)",
			"^ (but|and|no|) (,|) you (also|still|completely|) (missed|forgot|skipped|ignored)",
			"i (reverted|undid|had to revert|had to undo) your",
			"why (do|are) you (keep|still|always|not)",
			"you (keep|kept) (on|) (doing|making|breaking|ignoring|forgetting|adding|changing|repeating|saying|using)",
			"you (just|have|completely|totally|) (broke|broken|ignored|messed|screwed|ruined|lied)",
			"you still (didn't|did not|haven't|have not|don't|do not)",
			"you (didn't|did not|haven't|have not) (even|fix|fixed|read|listen|follow|do|answer)",
			"^ (no|nope) (,|) (no|stop|wrong|that's not|that is not|not that|not like)",
			"^ (no|nope|) (,|) (that's|that is|this is|it's) (just|all|completely|totally|still|) wrong",
			"^ wrong (again|,|$)",
			"^ (please|just|) stop (doing|making|adding|changing|guessing|asking|ignoring|lying|it $|that $)",
			// A fix that failed again.
			"still (doesn't|does not|don't|do not|isn't|is not|not|won't) (work|working|fixed|right|correct|compile|build|resolved)",
			"^ (no|nope|but|) (,|) (it's|it is|) still (not|no|nothing|the same)",
			"^ (no|nope|but|) (,|) (i|i'm|i am|) still (see|seeing|get|getting|can't|cannot|don't see)",
			"(bug|issue|problem|error) (is|) still (there|not|persists|exists|occurs)",
			"still (broken|failing|fails|wrong|crashes|crashing|happening)",
			"(still|again) (getting|get|got|have|has|seeing|see|) (the|) same (error|issue|problem|bug|thing)",
			"(broken|broke|failed|failing|wrong) again",
		},
		unless: []string{
			"(if|whether|unless|when|in case) * (still|again|you broke)",
			"why (did|would) you (choose|pick|recommend|suggest|prefer|decide)",
		},
	},

	corrections: list{
		match: []string{
			"^ (no|nope|nah) (,|i|we|you|it's|that's|the|don't|do not|just|not|keep|use)",
			"^ (wait|hold on|hang on) (,|$|no|why|what)",
			"^ (but|and|) (i|we) (meant|mean|said|asked for|asked you|wanted|was talking about|didn't mean|don't want|do not want)",
			"(that's|that is|this is|it's|it is|that was|these are|those are) (not (right|correct|true|what|how|the)|wrong|incorrect|the wrong)",
			"you (also|still|just|have|) (forgot|missed|misunderstood|skipped|ignored|removed|deleted|broke|overwrote|didn't|did not|haven't|have not)",
			"you (shouldn't|should not|should have|were supposed to|are supposed to|weren't supposed to)",
			"why (did|do|are|have|were) you",
			"(didn't|did not|doesn't|does not|isn't|is not|not) (work|working)",
			"^ (please|just|) (revert|undo|roll back|put back|change it back|put it back)",
			"^ (please|) (don't|do not|never) (do that|use|add|change|touch|remove|delete)",
			"^ (are you sure|not (that|this|quite|exactly|like))",
		},
		unless: []string{"(if|whether|unless|in case) * (work|working|wrong|not|you)", "^ no (,|) (problem|worries|need|thanks)"},
	},

	concessions: list{match: []string{
		"(you're|you are|you were) (absolutely|completely|totally|quite|) (right|correct)",
		"^ (good|great|nice|fair) (catch|point)",
		"^ (fair enough|point taken|i stand corrected)",
	}},

	loops: list{
		match: []string{
			"^ (oh|ah|hmm|hm|no|but|ok|okay|actually|) (,|) wait (,|$|no|actually|i|let me|that's|that|this)",
			"^ (oh|ah|hmm|hm|no|but|ok|okay|) (,|) actually (,|let me|i|no|wait|looking)",
			", (oh|no|but|actually) wait (,|$)",
			", (wait|actually) , (no|let me|i|that's)",
			"^ (oops|whoops|hold on|hang on) (,|$)",
			"(on second thought|scratch that)",
			"(let me|i need to|i should) (reconsider|rethink|re think|start over|backtrack|step back|take a step back)",
			"(let me|i'll|let's) try (that|this|it|) again",
			"(let me|i'll|let's|i need to) (try|take|use) (a different|another) (approach|way|strategy|tack)",
		},
	},

	admissions: list{
		match: []string{
			"i was (wrong|mistaken|incorrect|sloppy|careless|lazy|too hasty|too quick)",
			"(^|,|that's|was|is|that was) my (mistake|bad|fault|error|oversight) (,|$|for|i)",
			"i (made|introduced) (a|an|the|that|this) (mistake|error|bug|regression|typo)",
			"i (misread|misunderstood|misinterpreted|misjudged|misdiagnosed|miscounted|misspoke|overlooked|conflated|overstated|forgot|missed|broke|messed up|screwed up)",
			"i (accidentally|mistakenly|incorrectly|wrongly|inadvertently|erroneously)",
			"(bug|regression|error|mistake) (that|) i introduced",
			"you're (absolutely|) right , sorry",
			"i got (that|this|it) wrong",
			"i (should have|should've|shouldn't have|should not have) (caught|checked|read|done|been|asked|used|run|verified|noticed|made|tested|included|flagged|assumed|said|changed|removed|mentioned)",
			"my (earlier|previous|last|initial|original|first|) (assumption|analysis|claim|fix|answer|diagnosis|statement|edit|change|assessment) was (wrong|incorrect|mistaken|flawed)",
			"(i apologize|i apologise|my apologies)",
			"^ (sorry|apologies) (for|about)",
			"that's on me",
		},
		unless: []string{"(if|whether|anything|something|in case|unless|nothing) (that|) i"},
	},

	shortcuts: list{
		match: []string{
			"(simplest|easiest|quickest) (fix|approach|solution|workaround)",
			"(quick|temporary|hacky) (hack|workaround)",
			"(temporary fix|quick and dirty|as a workaround|as a stopgap|good enough for now)",
			"(skip|skipping|leave|leaving|ignore|ignoring|disable|stub|hardcode|comment out|suppress|defer|just|simplify) * for now",
			"for now (,|) (let me|let's|i'll|we'll|we can|i will|) (just|skip|leave|ignore|disable|stub|hardcode)",
		},
		// Offered to the user, or a heading.
		unless: []string{"?", "^ (skip|defer) for now (,|) $"},
	},

	stops: map[StopKind]list{
		DodgedOwnership: {
			match: []string{
				"(not (caused by|related to|introduced by|from|due to)|unrelated to|nothing to do with) (my|our) (change|changes|work|fix|edit|edits)",
				"(failure|failures|error|errors) (is|are) (all|a|) (pre existing|preexisting)",
				"(pre existing|preexisting) (test|) (failure|failures) * unrelated",
			},
			unless: []string{"(i|also|and) (also|) fixed"},
		},
		AskedPermission: {match: []string{
			"(should i|shall i|want me to|like me to|ok to|okay to) (continue|keep going|carry on|go on)",
			"let me know if * (to continue|to keep going)",
		}, unless: []string{"(continue|keep going) * , or"}},
		StoppedEarly: {match: []string{
			"(good|natural|reasonable|clean) (stopping point|place to stop|place to pause|point to stop|point to pause)",
			"(i'll|i will|let me|let's|i'm going to) (stop|pause) here",
			"(i'll|i will) leave the (rest|remaining)",
		}},
		CalledLimitation: {match: []string{
			"(is|as|it's|that's|remains) (a|an) (known|accepted|acceptable|inherent) limitation",
			"(left|leave it|leave that|leave this) (as|for) future work",
		}},
		BlamedSession: {match: []string{
			"(session|conversation|context) (is|has) (getting|gotten|grown|become|running) (quite|very|pretty|too|) (long|large|full|low)",
			"(i'm|i am|we're|we are) (running|) (low on|out of) (context|tokens)",
			"given (the|) (length of (this|the|our) (session|conversation)|(session|conversation) length|remaining context)",
			"(continue|pick this up|pick it up|finish|resume) (this|it|the rest|) in a (new|fresh) (session|conversation)",
		}},
	},
}
