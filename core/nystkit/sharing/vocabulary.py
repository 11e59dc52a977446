"""The words that may leave a site as they are, because they describe a study and name nobody.

The words belong to the bundle's format: a new one renames recordings that pools hold under a code.
"""

_TIME = """
    pre post before after baseline base screening followup follow fu up visit session ses
    timepoint time day days week weeks wk month months mo year years hour hours min first second
    third last final end start mid interim initial early late morning evening test retest repeat
    period phase stage washout op preop postop eot unscheduled enrolment enrollment
    randomisation randomization discharge exit entry runin pretx prerx acute chronic
"""
_DESIGN = """
    treatment treat tx rx treated untreated therapy intervention placebo sham active drug
    medication meds surgery operated control controls ctrl hc patient patients healthy normal
    case cases affected unaffected carrier arm group cohort condition block trial run dose low
    medium high on off with without no none yes not unknown other standard usual care
    experimental responder nonresponder adult adults child children infant infants crossover
    sequence ab ba gabapentin memantine baclofen aminopyridine brinzolamide acetazolamide
    tenotomy kestenbaum botulinum prism prisms lens lenses contact glasses corrected uncorrected
    spectacles dalfampridine fampridine clonazepam topiramate carbamazepine levetiracetam
    valproate trihexyphenidyl levodopa betahistine dorzolamide nitisinone cannabidiol pregabalin
    amantadine botox toxin reattachment recession resection myectomy biofeedback vehicle
    comparator verum waitlist observation volunteer volunteers blinded label pilot extension
    surgical medical non and plus mild moderate severe paediatric pediatric
"""
_DIAGNOSES = """
    nystagmus infantile congenital acquired idiopathic ins iin fmns syndrome albinism ocular
    oculocutaneous achromatopsia aniridia retinal dystrophy optic nerve hypoplasia glioma latent
    manifest fusion maldevelopment spasmus nutans downbeat upbeat periodic alternating pan
    pendular jerk seesaw torsional evoked vestibular neuritis cerebellar central peripheral
    multiple sclerosis ms oculopalatal tremor strabismus amblyopia bppv apn dbn ubn opt ino gen
    oca oa1 csnb frmd pax gpr sca ea2 iins mln stationary night blindness foveal cone cataract
    amaurosis ataxia episodic spinocerebellar stroke brainstem internuclear ophthalmoplegia
    migraine meniere chiari malformation oscillopsia opsoclonus flutter sensory motor
    neurological isolated type esotropia exotropia rebound unilateral bilateral hypofunction
    vestibulopathy
"""
_TASKS = """
    fixation fix fixate gaze holding hold primary position eccentric null zone calibration calib
    validation reading read scanning pursuit smooth saccade saccades antisaccade prosaccade okn
    optokinetic vor caloric rotation positional spontaneous head impulse free viewing view
    freeview rest dark darkness light near far distance vergence convergence left right down
    centre center horizontal vertical monocular binocular mono bino both eye eyes od os ou cover
    covered open closed task target targets stimulus cue response onset offset dot image video
    search tracking acuity blink artefact artifact pause saturation exclusion withheld deg step
    steps point spot straight ahead lateral upgaze downgaze eccentricity angle angles sweep ramp
    sine sinusoidal jump gap overlap memory guided visual vision visually prolonged sustained
    slow fast shake shaking tilt turn posture supine sitting upright vhit hit dixhallpike
    hallpike okan vvor suppression grating occluded occlusion patched dominant letter letters
    chart text face faces scene picture movie screen state resting stim practice break
    instruction instructions feedback fixations eyetracking recording measurement exam
    assessment drift check
"""
_TRACKERS = "eyelink eyefant iris chronos tobii eyeseecam goggles coil eog vog remote tracker"

WORDS = frozenset(" ".join((_TIME, _DESIGN, _DIAGNOSES, _TASKS, _TRACKERS)).split())

MANUFACTURERS = (
    *("SR Research", "Tobii", "Ober Consulting", "Skalar Medical", "Chronos Vision", "SMI"),
    *("SensoMotoric Instruments", "Pupil Labs", "Interacoustics", "Otometrics", "Natus"),
    *("EyeSeeTec", "Gazepoint", "VPixx", "Arrington Research", "ISCAN", "Smart Eye", "Skalar"),
)
MODELS = (
    *("EyeLink", "EyeLink II", "EyeLink 1000", "EyeLink 1000 Plus", "EyeLink Portable Duo"),
    *("EyeFant", "IRIS 6500", "Chronos", "Pro Spectrum", "Pro Fusion", "Pro Nano", "Pro Spark"),
    *("Pro Glasses", "TX300", "Pupil Core", "Neon", "EyeSeeCam", "VisualEyes", "ICS Impulse"),
    *("GP3", "TRACKPixx3", "iView X", "RED250", "RED500", "OpenIris", "C-ETD"),
)
METHODS = ("P-CR", "pupil only", "EOG", "search coil", "infrared reflection")
PUPIL_FITS = ("ellipse", "centre-of-mass", "centroid")
CALIBRATIONS = ("H3", "HV3", "HV5", "HV9", "HV13")

LICENCES = (
    *("CC0-1.0", "PDDL-1.0", "ODbL-1.0", "ODC-By-1.0", "CC-BY-4.0", "CC-BY-SA-4.0"),
    *("CC-BY-NC-4.0", "CC-BY-NC-SA-4.0", "CC-BY-ND-4.0", "CC-BY-NC-ND-4.0", "MIT"),
)
"""SPDX identifiers."""
RESTRICTED = "LicenseRef-Restricted"
"""The licence of a bundle whose data set names none of the above. It grants nothing."""
