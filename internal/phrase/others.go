package phrase

// The languages that have a list for frustration only.

var german = language{
	markers: `der die das den dem des ein eine einen und oder aber ist sind war nicht kein keine ich du wir es mir dir
		mit für von zu im in an auf aus bei auch noch immer schon wieder bitte was wie warum wenn dass so ja nein hast habe
		hat kannst mach soll jetzt nur alle diese danke datei funktioniert falsch füge`,
	frustration: list{
		match: []string{
			"(verdammt|verdammte|scheiße|scheisse|scheiß|scheiss|schwachsinn|zum kotzen|zum teufel|zur hölle|so ein mist)",
			"(das|es|du) (nervt|nervst)",
			"das ist (doch|ja|völlig|total|komplett|) (falsch|quatsch|unsinn|blödsinn|müll|lächerlich)",
			"bist du (dumm|blöd|bescheuert)",
			"(habe|hab) (ich|) (dir|es dir|das|) (doch|schon|bereits) * gesagt",
			"wie oft (denn noch|muss ich|soll ich|noch)",
			"nicht (das|) (,|) was ich * (wollte|gesagt|verlangt)",
			"warum hast du",
			"du hast * (kaputt|ignoriert|zerstört)",
			"(funktioniert|geht|klappt|läuft) (es|das|) (immer noch|noch immer|wieder) nicht",
			"(immer noch|schon wieder) (kaputt|falsch|(der|derselbe) (gleiche|selbe|) fehler)",
			"^ hör (endlich|) auf",
		},
		unless: []string{"(wenn|falls|ob) * (immer noch|wieder)"},
	},
}

var french = language{
	markers: `le la les un une des du de et ou mais est sont c'est ce cette ça ne pas je j'ai tu t'ai il on nous vous me te
		que qui quoi pour dans sur avec sans en à au plus encore toujours pourquoi comment oui non merci peux fais faire
		n'est tout fichier marche fonctionne ajoute corrige plaît as déjà`,
	frustration: list{
		match: []string{
			"(putain|merde|bordel|fait chier|n'importe quoi $|ras le bol|j'en ai (marre|assez))",
			"c'est (vraiment|complètement|) (nul|ridicule|inacceptable|énervant|agaçant|pénible|faux|n'importe quoi)",
			"(tu es|t'es) (vraiment|) (nul|idiot|stupide|bête|inutile)",
			"je (t'ai|te l'ai|vous ai) (déjà|pourtant|) (dit|répété)",
			"combien de fois (je|dois je|faut il)",
			"pas (du tout|) ce que (j'ai|je t'ai|je) (demandé|voulais|dit)",
			"pourquoi (tu as|t'as|as tu)",
			"(tu as|t'as) (tout|encore|) (cassé|ignoré)",
			"(marche|fonctionne|compile) toujours pas",
			"(toujours|encore) (cassé|la même erreur|le même problème)",
			"^ arrête de",
		},
		unless: []string{"^ si * (toujours|encore)"},
	},
}

var portuguese = language{
	markers: `o a os as um uma de do da dos das em no na e ou mas que não sim é são está estão por para pra com sem se eu
		você vc isso isto esse essa este esta como quando já mais muito tem tudo agora ainda novo pode faça fazer
		obrigado favor funciona arquivo ficheiro corrija adicione erro errado foi`,
	frustration: list{
		match: []string{
			"(porra|caralho|merda|pqp|puta que pariu|que droga|que saco|que diabos|pelo amor de deus)",
			"(você|vc|tu) (é|és) (muito|um|) (burro|inútil|idiota)",
			"(estou|tô) (farto|farta|irritado|irritada|de saco cheio)",
			"(isso|isto) (é|está|tá) (um|uma|tudo|) (ridículo|lixo|errado|horrível|inaceitável|porcaria)",
			"já (te|lhe|) (disse|falei|pedi)",
			"quantas vezes (eu|tenho|preciso|vou)",
			"não (foi|é|era) (isso|isto|o) que (eu|) (pedi|queria|disse)",
			"por que (você|vc) (fez|não|apagou|mudou|removeu|continua)",
			"(você|vc) (quebrou|estragou|ignorou)",
			"ainda não (funciona|funcionou|está funcionando|compila)",
			"continua (sem funcionar|quebrado|errado|falhando|dando erro)",
			"(mesmo erro|errado|quebrou) de novo",
			"^ pare de",
		},
		unless: []string{"^ se * (ainda|continua)"},
	},
}

// Simplified and traditional characters.
var chinese = language{
	frustration: list{
		match: []string{
			"(他妈的|他媽的|卧槽|臥槽|傻逼|白痴|白癡|烦死|煩死|气死|氣死|受够了|受夠了|搞什么|搞什麼|什么鬼|什麼鬼|胡说|胡說)",
			"(真|太|是|什么|什麼) (垃圾|蠢|笨|离谱|離譜) (了|啊|,|$)",
			"(说|說|讲|講) (了|过|過) (多少|几|幾|很多) (次|遍)",
			"我 (不是|已经|已經|都|刚才|剛才) (跟你|和你|) (说|說) (过|過|了)",
			"不是我 (想|) 要的",
			"(谁让你|誰讓你|我没让你|我沒讓你)",
			"你 (为什么|為什麼|怎么|怎麼) (又|还|還|总是|總是|不)",
			"(还是|還是|仍然|依然) (不行|不对|不對|报错|報錯|不能用|没修好|沒修好|有问题|有問題)",
			"又 (错了|錯了|坏了|壞了|报错|報錯|搞砸|改坏|改壞)",
			"^ (不对|不對|错了|錯了) (,|$|啊|不)",
		},
		unless: []string{"(如果|要是|若) * (还是|還是|仍然|依然|又)"},
	},
}

var korean = language{
	frustration: list{
		match: []string{
			"(씨발|ㅅㅂ|젠장|짜증|답답하|답답해|빡치|빡쳐|멍청|미치겠|장난해|장난하)",
			"몇 번 (을|이나|) (말|얘기)",
			"(말했잖|했잖아|하라고 했|말라고 했)",
			"(시킨|요청한|원한|원하는) (게|거|건|것이|적) (아니|아냐|없)",
			"왜 (자꾸|또|계속|마음대로|맘대로|멋대로)",
			"(아직도|여전히) (안 (돼|되|됩)|안 고쳐|에러|오류|작동 (안|하지))",
			"또 (틀렸|같은 (에러|오류|실수)|망가|안 돼)",
			"^ (아니|) (,|) (그게 아니|틀렸)",
		},
		unless: []string{"(되면|나면|않으면)"},
	},
}
