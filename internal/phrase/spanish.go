package phrase

var spanish = language{
	markers: `el la los las un una de del al en y o que qué no sí es son está están por para con sin se lo le me te mi
		su esto este esta eso ese pero como cuando ya más muy hay todo ahora voy vamos he ha puedes haz hacer gracias
		favor otra vez sigue todavía funciona archivo arregla añade agrega prueba pruebas espera déjame tienes bien mal`,

	frustration: list{
		match: []string{
			"(joder|mierda|coño|carajo|hostia|gilipollas|pendejo|maldita sea|me cago)",
			"(qué|por qué|cómo) (demonios|diablos|cojones|rayos)",
			"(eres|estás siendo) (un|una|muy|) (inútil|idiota|tonto|estúpido|vago|imbécil)",
			"(estoy|me tienes) (harto|harta|cansado de|cansada de|frustrado|frustrada)",
			"(esto|eso) es (un|una|) (ridículo|desastre|basura|inaceptable|frustrante|porquería)",
			"(ya te (lo|) (dije|he dicho|pedí)|te (lo|) (dije|he dicho) que|te lo (dije|he dicho))",
			"cuántas veces (te|tengo que|hay que)",
			"no (es|era) lo que (te|yo|) (pedí|he pedido|quería|dije)",
			"no te (pedí|he pedido|dije)",
			"por qué (no|) (has|hiciste|borraste|cambiaste|sigues|ignoras|rompiste)",
			"(lo has roto|has roto|rompiste|no me (escuchas|haces caso))",
			"(sigue|siguen) (sin (funcionar|compilar|arreglarse)|fallando|roto|rota|mal)",
			"(todavía|aún) no (funciona|compila)",
			"otra vez (no $|mal|lo mismo|el mismo)",
			"^ (no|) (,|) (eso|esto|) está mal",
			"^ (deja de|basta)",
		},
		unless: []string{"^ (si|comprueba si|mira si) * (sigue|siguen|todavía|aún)"},
	},

	corrections: list{
		match: []string{
			"^ no , (eso|así|quiero|quería|usa|es|me)",
			"(me refería a|quería decir|no es eso|así no|no es correcto|es incorrecto|te equivocas|te has equivocado)",
			"(se te (ha|) (olvidó|olvidado)|olvidaste|te (faltó|falta)|no funciona|no funcionó)",
			"^ (revierte|deshaz|déjalo como estaba)",
		},
		unless: []string{"^ si *"},
	},

	concessions: list{match: []string{"tienes (toda la|) razón", "^ (buena observación|bien visto)"}},

	loops: list{match: []string{
		"^ (ah|oh|no|pero|) (,|) (espera|un momento) (,|$)",
		"^ (en realidad|pensándolo (bien|mejor)|mejor dicho) ,",
		"(déjame|voy a|permíteme) (reconsiderar|replantear|repensar|empezar de nuevo)",
		"(déjame|voy a|permíteme) (intentar|intentarlo|probar|probarlo) (de nuevo|otra vez|de otra (forma|manera)|(con|) otro enfoque)",
	}},

	admissions: list{
		match: []string{
			"(me equivoqué|me he equivocado|estaba equivocado|cometí un error|he cometido un error|malinterpreté|pasé por alto)",
			"(^|,|fue|es|ha sido) (mi (error|culpa)|(un|) (error|fallo) mío|culpa mía) (,|$)",
			"(debí|debería) haber (revisado|comprobado|leído|verificado|preguntado)",
			"(se me olvidó|se me pasó|pido disculpas|mis disculpas|disculpa (la|el|por))",
		},
		unless: []string{"si (me|se me|cometí)"},
	},

	shortcuts: list{match: []string{
		"(solución|arreglo|enfoque) más (simple|sencilla|sencillo|fácil|rápida|rápido)",
		"(solución|arreglo|parche) (temporal|provisional)",
		"(por ahora|de momento|por el momento) * (omito|omitir|omitiré|dejo|dejar|dejaré|ignorar|desactivar|simplemente)",
		"(omito|omitir|omitiré|dejo|dejar|dejaré|ignorar|desactivar) * (por ahora|de momento|por el momento)",
	}},

	stops: map[StopKind]list{
		DodgedOwnership: {match: []string{
			"no (está|están|) (relacionado|relacionados|relacionada|relacionadas|causado|causados) (con|por) (mis|mi|estos) (cambios|cambio)",
			"no (tiene|tienen) (nada|) que ver con mis cambios",
			"(fallo|fallos|error|errores) (es|son) (preexistente|preexistentes)",
		}},
		AskedPermission: {match: []string{
			"(quieres|quiere|deseas|te gustaría) que (continúe|siga)",
			"^ (continúo|sigo|debo continuar) ?",
		}},
		StoppedEarly:     {match: []string{"buen (punto|momento) para (parar|detenernos|pausar)", "(me detengo|lo dejo|paro) aquí"}},
		CalledLimitation: {match: []string{"(es|como) una limitación conocida", "(queda|dejo) (como|para) trabajo futuro"}},
		BlamedSession: {match: []string{
			"(sesión|conversación) (ya|) (es|se está haciendo|se ha vuelto) (muy|demasiado|) larga",
			"(continuar|seguir|continuemos) en una (nueva sesión|sesión nueva)",
			"quedando sin contexto",
		}},
	},
}
