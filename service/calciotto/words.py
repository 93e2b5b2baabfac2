"""Each refusal in English and Italian."""

from rules.calciotto.board import SMALLEST
from rules.calciotto.refusals import IllegalMoveReason as R

REFUSALS = {
    R.BOARD_SIZE: (
        f"The board needs at least {SMALLEST} squares each way",
        f"Il campo deve avere almeno {SMALLEST} caselle per lato",
    ),
    R.OFF_BOARD: ("That square is off the board", "Quella casella è fuori dal campo"),
    R.NOT_A_DIE: ("A die shows 1 to 6", "Un dado va da 1 a 6"),
    R.NOT_THE_PACK: ("Those are not the 21 cards of 01L", "Non sono le 21 carte di 01L"),
    R.FEW_BASE_CARDS: (
        "Too few base cards: each player takes 4, or 1 if a sweeper starts",
        "Le carte base non bastano: ne servono 4 a testa, o 1 con il libero titolare",
    ),
    R.EMPTY_PACK: ("That pack is empty", "Quel mazzo è finito"),
    R.NOT_IN_HAND: ("That card is not in your hand", "Non hai quella carta in mano"),
    R.ONE_A_TURN: ("You have already played a card this turn", "Hai già giocato una carta in questo turno"),
    R.AFTER_THE_ROLL: ("Only an 01L card may follow the roll", "Dopo il lancio si gioca solo una carta 01L"),
    R.TOO_LATE: ("Too late: the next action has begun", "Troppo tardi: l'azione successiva è iniziata"),
    R.OWN_BALL: ("For this card the other side must have the ball", "Per questa carta la palla deve essere avversaria"),
    R.OTHERS_BALL: ("For this card you must have the ball", "Per questa carta devi avere la palla"),
    R.NO_CARRIER: ("Tap the carrier's square first", "Tocca prima la casella del portatore"),
    R.FAR_FROM_EDGE: (
        "The carrier is more than 2 squares from every edge",
        "Il portatore è a più di 2 caselle da ogni bordo",
    ),
    R.RESTART_DUE: ("The ball is out: roll for the restart first", "La palla è fuori: prima lancia per la ripresa"),
    R.NO_TACKLE: ("You must be able to tackle the carrier", "Devi poter contrastare il portatore"),
    R.NO_FAILED_TACKLE: ("It must follow a failed legal tackle", "Deve seguire un contrasto regolare fallito"),
    R.NOT_RECEIVED: ("The shooter must have just received the ball", "Chi tira deve aver appena ricevuto la palla"),
    R.OUTSIDE_SHOOTING_ZONE: ("The shooter must be in the shooting zone", "Chi tira deve essere in zona di tiro"),
    R.NO_SHOT: ("Only a shot can be curled", "L'effetto si dà solo a un tiro"),
    R.NO_SAVE: ("Your goalkeeper must be making a save", "Il tuo portiere deve essere impegnato in una parata"),
    R.OFF_THE_LINE: (
        "Pick a square straight or diagonally ahead of the shooter",
        "Scegli una casella davanti a chi tira, in linea retta o in diagonale",
    ),
    R.CURLS_OFF_BOARD: ("The shot would shift off the board", "Il tiro si sposterebbe fuori dal campo"),
    R.TWO_CALLED_UP: ("You have already called up two footballers", "Hai già convocato due calciatori"),
    R.THREE_CARDS: ("A sweeper costs exactly 3 cards", "Un libero costa esattamente 3 carte"),
}
